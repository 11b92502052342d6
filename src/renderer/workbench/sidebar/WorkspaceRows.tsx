import { Plus } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { PaneId } from '@shared/ids';
import { panesIn } from '@shared/layout';
import { isOnScreen } from '@shared/notifications';
import type { Workspace } from '@shared/state';
import { closeWorkspace } from '../closing/actions';
import { CommandButton } from '../commands/CommandButton';
import { openContextMenu } from '../dialogs/ContextMenu';
import { goToPane, goToWorkspace } from '../keyboard';
import { moveToWindow } from '../layout/windows';
import { WorkspaceDialog } from '../layout/WorkspaceDialog';
import { Outlet } from '../Outlet';
import { useUi, useWorkbench } from '../workbench';
import { groupsOf } from './groups';
import { PaneRow } from './PaneRow';

export function WorkspaceRows({ workspace }: { workspace: Workspace }): ReactNode {
  const workbench = useWorkbench();
  const active = useUi(({ app, onScreen }) => onScreen && app.activeWorkspace === workspace.id);
  const worktrees = useUi(({ app }) => app.worktrees);
  // Only which panes are agents counts, and a title that spins must not draw the list again.
  const groups = useMemo(
    () => groupsOf({ panes: workbench.state.app.panes, worktrees }, workspace),
    [workbench, worktrees, workspace],
  );
  const panes = useMemo(() => panesIn(workspace), [workspace]);
  const branch = useUi(
    ({ app }) => app.panes[panes.find((id) => app.panes[id]?.cwd === workspace.folder) as PaneId]?.branch,
  );
  const focused = workspace.tabs.find(({ id }) => id === workspace.activeTab)?.focused;
  const edit = (): void => workbench.set({ dialog: <WorkspaceDialog workspace={workspace} /> });
  const close = (): void => void workbench.attempt(closeWorkspace(workbench, workspace));
  const row = (id: PaneId, leads?: string): ReactNode => {
    const place = id === focused ? 'current' : isOnScreen(workspace, id) ? 'beside' : undefined;
    return <PaneRow key={id} id={id} leads={leads} place={active ? place : undefined} />;
  };
  return (
    <li className="sidebar-workspace" data-drop-workspace={workspace.id}>
      <div className="sidebar-heading">
        <button
          className="sidebar-row sidebar-folder"
          aria-current={active}
          title={workspace.folder}
          onClick={() =>
            void (focused ? goToPane(workbench, focused) : goToWorkspace(workbench, workspace.id))
          }
          onDoubleClick={edit}
          onContextMenu={(event) =>
            openContextMenu(workbench, event, [
              [
                { label: 'Edit Workspace…', run: edit },
                {
                  label: 'Move to New Window',
                  run: () => void workbench.attempt(moveToWindow(workbench, workspace)),
                },
                { label: 'Close Workspace', run: close },
              ],
            ])
          }
        >
          <span className="clip">{workspace.name}</span>
          {branch && <span className="sidebar-branch clip">{branch}</span>}
        </button>
        {active && <CommandButton command="tab.new" icon={Plus} />}
      </div>
      <ul>
        {groups.flatMap(({ worktree, panes: [first, ...others] }) => {
          return [
            first && row(first, worktree),
            others.length > 0 && (
              <li key={`in ${worktree}`}>
                <ul className="sidebar-members" aria-label="In the same worktree">
                  {others.map((id) => row(id))}
                </ul>
              </li>
            ),
          ];
        })}
      </ul>
      <Outlet name="sidebarWorkspace" workspace={workspace} />
    </li>
  );
}
