// The line in a pane whose folder has gone, whose process has ended, or that was running something before a restart.
import { FolderX, History, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { providerName } from '@shared/providers';
import type { PaneState } from '@shared/state';
import { ConnectionStrip, isUnconnected } from '../../terminal/ConnectionStrip';
import { IconButton } from '../../ui/IconButton';
import { PaneMark, Status } from '../../ui/Status';
import { CommandButton } from '../commands/CommandButton';
import { shortPath } from '../current';
import { useWorkbench } from '../workbench';

export function PaneStrip({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const { shell, offer } = pane;
  const close = (
    <CommandButton command="pane.close" pane={pane} className="button small">
      Close
    </CommandButton>
  );
  const agent = pane.provider && providerName(pane.provider);
  const resumable = agent ?? (pane.typedAgent?.resumable ? providerName(pane.typedAgent.id) : null);
  const decline = (
    <IconButton
      icon={X}
      label={resumable ? 'Do not resume it' : 'Do not run it again'}
      keepsKeyboard
      onClick={() => workbench.act('panes.offer', { id: pane.id, accept: false })}
    />
  );
  if (pane.missingFolder)
    return (
      <div className="pane-strip" role="alert">
        <FolderX className="muted" />
        <p>
          The folder <code>{shortPath(workbench.state.app, pane.missingFolder)}</code> is gone.{' '}
          {agent ?? 'Nothing'} {agent ? 'cannot' : 'can'} start here until it is back.
        </p>
        {offer === null ? close : decline}
      </div>
    );
  if (pane.view !== 'term' || pane.waiting || pane.unstarted) return null;
  if (shell && isUnconnected(shell))
    return (
      <ConnectionStrip shell={shell} onReconnect={() => workbench.run('pane.restart', pane)}>
        {shell.exitCode !== null && close}
      </ConnectionStrip>
    );
  if (shell?.exitCode !== null) {
    // While there is an offer to resume, the process that ended was a plain shell in the agent's place, not the agent.
    const ended = offer === null && agent;
    const exit = ended ? `${ended} exited with code` : 'Exit code';
    return (
      <div className="pane-strip" role="alert">
        <Status status={shell?.exitCode === 0 ? 'done' : 'failed'} />
        <p>{shell ? `${exit} ${shell.exitCode}` : pane.statusMessage}</p>
        <CommandButton command="pane.restart" pane={pane} icon={RotateCw} className="button small">
          {ended ? 'Resume' : 'Restart'}
        </CommandButton>
        {close}
      </div>
    );
  }
  if (pane.interrupted && (pane.dormant || offer === null))
    return (
      <div className="pane-strip">
        <PaneMark pane={pane} />
        <p className="pane-offer">{agent} was interrupted in mid-turn</p>
        <CommandButton command="agent.continue" pane={pane} className="button small primary">
          Continue
        </CommandButton>
        <CommandButton command="pane.dismiss" pane={pane} icon={X} />
      </div>
    );
  if (offer === null || pane.dormant) return null;
  return (
    <div className="pane-strip">
      <History className="muted" />
      {resumable ? (
        <p className="pane-offer" title={agent ? undefined : offer}>
          {(agent && pane.statusMessage) ?? `${resumable} was running here`}
          {!agent && (
            <>
              {' '}
              <code>{offer}</code>
            </>
          )}
        </p>
      ) : (
        <p className="pane-offer" title={offer}>
          Was running <code>{offer}</code>
        </p>
      )}
      <CommandButton command="pane.runAgain" pane={pane} className="button small">
        {resumable ? 'Resume' : 'Run Again'}
      </CommandButton>
      {decline}
    </div>
  );
}
