// The line under a terminal whose process has ended, or that was running something before a restart.
import { History, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { CommandButton } from '../commands/CommandButton';
import { Status } from '../ui/Status';
import { useWorkbench } from '../workbench';

export function PaneStrip({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const { shell, offer } = pane;
  if (pane.view !== 'term') return null;
  if (shell?.exitCode !== null) {
    return (
      <div className="pane-strip" role="alert">
        <Status status={shell?.exitCode === 0 ? 'done' : 'failed'} />
        <p>{shell ? `Exit code ${shell.exitCode}` : pane.statusMessage}</p>
        <CommandButton command="pane.restart" pane={pane} icon={RotateCw} className="button small">
          Restart
        </CommandButton>
        <CommandButton command="pane.close" pane={pane} className="button small">
          Close
        </CommandButton>
      </div>
    );
  }
  if (offer === null) return null;
  return (
    <div className="pane-strip">
      <History className="muted" />
      <p className="pane-offer" title={offer}>
        Was running <code>{offer}</code>
      </p>
      <CommandButton command="pane.runAgain" pane={pane} className="button small">
        Run again
      </CommandButton>
      <button
        className="icon-button"
        aria-label="Do not run it again"
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => workbench.act('panes.offer', { id: pane.id, accept: false })}
      >
        <X />
      </button>
    </div>
  );
}
