// The drawer's bar. It shows even while the drawer is folded, and always says who has the shared shell.
import { Bot, ChevronDown, ChevronUp, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { LOCAL } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { ConnectionBadge } from '../../terminal/ConnectionBadge';
import { useShortcutLabel } from '../../workbench/commands/bindings';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { useWorkbench } from '../../workbench/workbench';
import { Guards } from './Guards';

interface Badge {
  tone: 'agent' | 'person' | 'quiet';
  text: string;
}

function badgeOf({ sharedShell: shell, sharing }: PaneState, dropped: boolean): Badge | undefined {
  if (!shell) return undefined;
  if (sharing?.secret) return { tone: 'person', text: 'Waiting for a password' };
  if (sharing?.agentKeptWaiting === 'take_over')
    return { tone: 'person', text: 'Agent is waiting for you to hand back' };
  if (sharing?.agentKeptWaiting === 'draft')
    return { tone: 'person', text: 'Agent is waiting: run or clear your line' };
  if (shell.takenOver) return { tone: 'person', text: 'You have taken over' };
  if (shell.leased) return { tone: 'agent', text: 'Agent is using this shell' };
  if (dropped) return { tone: 'person', text: 'Keys dropped: pause, then type again' };
  if (shell.exitCode !== null) return undefined;
  return shell.agentJoined ? { tone: 'quiet', text: 'Agent has joined this shell' } : undefined;
}

interface Props {
  pane: PaneState;
  /** Counts the keys dropped just now; each one flashes the badge. */
  dropped: number;
}

export function DrawerBar({ pane, dropped }: Props): ReactNode {
  const workbench = useWorkbench();
  const shortcut = useShortcutLabel('drawer.toggle');
  const shell = pane.sharedShell;
  const badge = badgeOf(pane, dropped > 0);
  const Chevron = pane.drawerOpen ? ChevronDown : ChevronUp;
  return (
    <div className="drawer-bar" data-tone={badge?.tone}>
      <button
        className="drawer-toggle"
        aria-expanded={pane.drawerOpen}
        title={`The shell that you share with this pane's agent${shortcut ? ` (${shortcut})` : ''}`}
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => workbench.run('drawer.toggle', pane)}
      >
        <Chevron />
        Shared shell
      </button>
      <ConnectionBadge connection={shell?.connection ?? pane.connection} shell={shell} />
      {shell?.standIn && (
        <span className="drawer-stand-in clip" title={shell.standIn}>
          {shell.program} stands in
        </span>
      )}
      <output className="drawer-status">
        {badge && (
          <span key={dropped} className="drawer-badge" data-flash={dropped > 0 || undefined}>
            {badge.tone === 'person' ? <Hand /> : <Bot />}
            <span className="clip" title={badge.text}>
              {badge.text}
            </span>
          </span>
        )}
      </output>
      {shell?.connection === LOCAL && <Guards shell={shell} />}
      {shell && (shell.takenOver || (shell.agentJoined && shell.exitCode === null)) && (
        <CommandButton command="drawer.takeOver" pane={pane} className="button small">
          {shell.takenOver ? 'Hand back' : 'Take over'}
        </CommandButton>
      )}
    </div>
  );
}
