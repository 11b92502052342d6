// Every worktree that Tandem made for a workspace, whether or not it has a pane.
import { GitBranch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Outlook, WorktreeSummary } from '@shared/api/worktrees';
import type { WorkspaceId } from '@shared/ids';
import type { Workspace } from '@shared/state';
import { counted } from '@shared/wording';
import { Alert, useAttempt } from '../../ui/Alert';
import { Teardown, verdict } from '../../workbench/closing/WorktreeRows';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { shortPath } from '../../workbench/current';
import { Modal } from '../../workbench/dialogs/Modal';
import { goToPane } from '../../workbench/keyboard';
import { paneIn } from '../../workbench/use-worktree';
import { useUi, useWorkbench, type Workbench } from '../../workbench/workbench';
import { DiscardedList, useDiscarded } from './DiscardedList';
import { PortLink } from './Ports';

export type NewAgent = (workbench: Workbench, worktree: WorktreeSummary) => void;

const SET_UP = { waiting: 'waits for approval', running: 'being set up', failed: 'set-up failed' };

function useWorktrees(workspace: WorkspaceId): WorktreeSummary[] {
  return useUi(
    useShallow(({ app }) => app.worktrees.filter(({ workspace_id }) => workspace_id === workspace)),
  );
}

function facts({ base, block_ids, setup, problem, removing, landed }: WorktreeSummary): string {
  const state = setup === 'none' || setup === 'done' ? problem : SET_UP[setup];
  const panes = block_ids.length > 0 ? counted(block_ids.length, 'pane') : 'no panes';
  return [
    base && `from ${base.replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1')}`,
    panes,
    landed && 'landed',
    removing ? 'being removed' : state,
  ]
    .filter(Boolean)
    .join(' · ');
}

function Row({ worktree, newAgent }: { worktree: WorktreeSummary; newAgent: NewAgent }): ReactNode {
  const workbench = useWorkbench();
  const { client } = workbench;
  const { id, branch, path, listening, removing } = worktree;
  const [failure, attempt] = useAttempt();
  const [outlook, setOutlook] = useState<Outlook>();
  const open = async (reviewing = false): Promise<void> => {
    const pane = await paneIn(workbench, worktree);
    workbench.set({ dialog: null });
    await goToPane(workbench, pane);
    if (reviewing) workbench.run('review.open', workbench.state.app.panes[pane]);
  };
  const ask = async (): Promise<void> => {
    const [found] = (await client.call('worktrees.check', { ids: [id] })).worktrees;
    if (found?.reason) throw new Error(`It is kept. ${found.reason}`);
    setOutlook(found);
  };
  const remove = async (): Promise<void> => {
    setOutlook(undefined);
    const { reason } = await client.call('worktrees.remove', { id, ignored: outlook?.ignored });
    if (reason) throw new Error(`It is kept. ${reason}`);
  };
  const button = (label: string, run: () => unknown, look = ''): ReactNode => (
    <button
      key={label}
      className={`button small ${look}`}
      disabled={removing}
      onClick={() => attempt(Promise.resolve(run()))}
    >
      {label}
    </button>
  );
  return (
    <li className="closing-worktree" aria-label={branch}>
      <div>
        <strong>
          <GitBranch /> {branch}
          {listening.map((port) => (
            <PortLink key={port} port={port} />
          ))}
        </strong>
        <span className="muted">{shortPath(workbench.state.app, path)}</span>
        <span className="muted">{facts(worktree)}</span>
        {outlook && (
          <output data-caution={outlook.ignored.length > 0 || undefined}>{verdict(outlook)}</output>
        )}
        {outlook && <Teardown worktree={outlook} />}
        <Alert text={failure} />
      </div>
      <span className="worktree-actions">
        {outlook ? (
          <>
            {button(outlook.keeps_branch ? 'Remove It' : 'Remove It and Its Branch', remove, 'danger')}
            <button key="last" className="button small" onClick={() => setOutlook(undefined)}>
              Keep
            </button>
          </>
        ) : (
          <>
            {button('Open', open)}
            {button('Review', () => open(true))}
            {button('New Agent Here', () => newAgent(workbench, worktree))}
            <button key="last" className="button small" disabled={removing} onClick={() => attempt(ask())}>
              Remove…
            </button>
          </>
        )}
      </span>
    </li>
  );
}

export function WorktreeList({
  workspace,
  newAgent,
}: {
  workspace: Workspace;
  newAgent: NewAgent;
}): ReactNode {
  const workbench = useWorkbench();
  const worktrees = useWorktrees(workspace.id);
  // Listing has the services look at the disk again.
  useEffect(() => workbench.act('worktrees.list', {}), [workbench]);
  return (
    <Modal title={`Worktrees of ${workspace.name}`} className="worktree-list">
      <div className="modal-body">
        {worktrees.length > 0 ? (
          <ul className="rows" aria-label="Worktrees">
            {worktrees.map((worktree) => (
              <Row key={worktree.id} worktree={worktree} newAgent={newAgent} />
            ))}
          </ul>
        ) : (
          <div className="empty">
            <p>
              There are none. Start an agent in a new git worktree, and it is listed here until you remove it.
            </p>
            <CommandButton command="agent.new">New agent</CommandButton>
          </div>
        )}
        <DiscardedList workspace={workspace.id} />
      </div>
    </Modal>
  );
}

export function SidebarWorktrees({
  workspace,
  newAgent,
}: {
  workspace: Workspace;
  newAgent: NewAgent;
}): ReactNode {
  const workbench = useWorkbench();
  const { length } = useWorktrees(workspace.id);
  const discarded = useDiscarded(workspace.id).length;
  return (
    length + discarded > 0 && (
      <button
        className="sidebar-row sidebar-worktrees"
        onClick={() => workbench.set({ dialog: <WorktreeList workspace={workspace} newAgent={newAgent} /> })}
      >
        <GitBranch />
        {[length > 0 && counted(length, 'worktree'), discarded > 0 && `${discarded} discarded`]
          .filter(Boolean)
          .join(', ')}
      </button>
    )
  );
}
