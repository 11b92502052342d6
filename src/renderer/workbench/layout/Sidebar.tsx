import { Bot, Folder, FolderOpen, Plus } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { LOCAL } from '@shared/connection';
import type { PaneId } from '@shared/ids';
import { panesIn } from '@shared/layout';
import type { Workspace } from '@shared/state';
import { Status } from '../../ui/Status';
import { closeWorkspace } from '../closing/actions';
import { CommandButton } from '../commands/CommandButton';
import { openContextMenu } from '../dialogs/ContextMenu';
import { goToPane } from '../keyboard';
import { Outlet } from '../Outlet';
import { useUi, useWorkbench } from '../workbench';
import { dragPane } from './drag';
import { openPaneMenu } from './pane-menu';
import { WorkspaceDialog } from './WorkspaceDialog';

const PaneRow = memo(function PaneRow({ id, current }: { id: PaneId; current: boolean }): ReactNode {
  const workbench = useWorkbench();
  const pane = useUi((state) => state.app.panes[id]);
  if (!pane) return null;
  return (
    <li>
      <button
        className="sidebar-row sidebar-pane"
        aria-current={current}
        title={pane.statusMessage ?? `${pane.title}\n${pane.cwd}`}
        onPointerDown={(event) => dragPane(workbench, id, event)}
        onClick={() => void goToPane(workbench, id)}
        onContextMenu={(event) => openPaneMenu(workbench, event, pane)}
      >
        <Status status={pane.status} />
        <span className="clip">
          {pane.title}
          {pane.connection !== LOCAL && <span className="muted"> · {pane.connection}</span>}
        </span>
        {pane.status === 'needs_input' && <span className="sidebar-note">needs you</span>}
        <Outlet name="sidebarPane" pane={pane} />
      </button>
      <Outlet name="afterSidebarPane" pane={pane} />
    </li>
  );
});

function WorkspaceRows({ workspace }: { workspace: Workspace }): ReactNode {
  const workbench = useWorkbench();
  const active = useUi((state) => state.app.activeWorkspace === workspace.id);
  const focused = workspace.tabs.find(({ id }) => id === workspace.activeTab)?.focused;
  const edit = (): void => workbench.set({ dialog: <WorkspaceDialog workspace={workspace} /> });
  const close = (): void => void workbench.attempt(closeWorkspace(workbench, workspace));
  return (
    <li className="sidebar-workspace" data-drop-workspace={workspace.id}>
      <button
        className="sidebar-row sidebar-folder"
        aria-current={active}
        title={workspace.folder}
        onClick={() =>
          focused
            ? void goToPane(workbench, focused)
            : workbench.act('workspaces.update', { id: workspace.id, active: true })
        }
        onDoubleClick={edit}
        onContextMenu={(event) =>
          openContextMenu(workbench, event, [
            [
              { label: 'Edit Workspace…', run: edit },
              { label: 'Close Workspace', run: close },
            ],
          ])
        }
      >
        {active ? <FolderOpen /> : <Folder />}
        <span className="clip">{workspace.name}</span>
      </button>
      <ul>
        {panesIn(workspace).map((id) => (
          <PaneRow key={id} id={id} current={active && id === focused} />
        ))}
      </ul>
      <Outlet name="sidebarWorkspace" workspace={workspace} />
    </li>
  );
}

export function Sidebar(): ReactNode {
  const workspaces = useUi((state) => state.app.workspaces);
  return (
    <aside className="sidebar" aria-label="Workspaces">
      <div className="sidebar-heading">
        <h1>Workspaces</h1>
        <CommandButton command="workspace.new" icon={Plus} />
      </div>
      <ul className="sidebar-list">
        {workspaces.map((workspace) => (
          <WorkspaceRows key={workspace.id} workspace={workspace} />
        ))}
      </ul>
      <CommandButton command="agent.new" icon={Bot} className="sidebar-row">
        New agent
      </CommandButton>
      <div className="sidebar-footer">
        <Outlet name="sidebarFooter" />
      </div>
    </aside>
  );
}
