// The drawer's bar. It says who has the shared shell.
import { Bot, ChevronDown, ChevronUp, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { LOCAL } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { ConnectionBadge } from '../../terminal/ConnectionBadge';
import { type Holder, holderOf } from '../../terminal/holder';
import { useShortcutLabel } from '../../workbench/commands/bindings';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { useWorkbench } from '../../workbench/workbench';
import { Guards } from './Guards';

const DROPPED: Holder = { tone: 'person', text: 'Keys dropped: pause, then type again' };

interface Props {
  pane: PaneState;
  /** Counts the keys dropped just now; each one flashes the badge. */
  dropped: number;
}

export function DrawerBar({ pane, dropped }: Props): ReactNode {
  const workbench = useWorkbench();
  const shortcut = useShortcutLabel('drawer.toggle');
  const shell = pane.sharedShell;
  const holder = shell ? holderOf(shell, pane.sharing) : undefined;
  const badge = shell && dropped > 0 && (!holder || holder.tone === 'quiet') ? DROPPED : holder;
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
