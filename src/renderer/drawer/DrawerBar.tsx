// The drawer's bar. It shows even while the drawer is folded, and always says who has the shared shell.
import { Bot, ChevronDown, ChevronUp, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState, ShellState } from '@shared/state';
import { useShortcutLabel } from '../commands/bindings';
import { CommandButton } from '../commands/CommandButton';
import { useWorkbench } from '../workbench';

interface Badge {
  tone: 'agent' | 'person' | 'quiet';
  text: string;
}

function badgeOf(shell: ShellState | null, dropped: boolean): Badge | undefined {
  if (!shell) return undefined;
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
  const badge = badgeOf(shell, dropped > 0);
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
      <output className="drawer-status">
        {badge && (
          <span key={dropped} className="drawer-badge" data-flash={dropped > 0 || undefined}>
            {badge.tone === 'person' ? <Hand /> : <Bot />}
            <span className="clip">{badge.text}</span>
          </span>
        )}
      </output>
      {shell && (shell.takenOver || (shell.agentJoined && shell.exitCode === null)) && (
        <CommandButton command="drawer.takeOver" pane={pane} className="button small">
          {shell.takenOver ? 'Hand back' : 'Take over'}
        </CommandButton>
      )}
    </div>
  );
}
