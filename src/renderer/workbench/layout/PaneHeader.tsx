import { Anchor, Columns2, Ellipsis, GitBranch, Minimize2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { namesOf } from '@shared/pane-words';
import type { PaneState } from '@shared/state';
import { ConnectionBadge } from '../../terminal/ConnectionBadge';
import { IconButton } from '../../ui/IconButton';
import { PaneMark } from '../../ui/Status';
import { CommandButton } from '../commands/CommandButton';
import { currentTab, hasAgent, paneFolder } from '../current';
import { openContextMenu, openMenuBelow } from '../dialogs/ContextMenu';
import { goToPane } from '../keyboard';
import { Outlet } from '../Outlet';
import { offeredPanels } from '../panels/actions';
import { useUi, useWorkbench } from '../workbench';
import { dragPane } from './drag';
import { paneMenu } from './pane-menu';

export function PaneHeader({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const directory = useUi((state) => paneFolder(state.app, pane));
  const zoomed = useUi((state) => currentTab(state.app)?.zoomed ?? false);
  const activity = useUi((state) => offeredPanels(state, pane).some((panel) => panel.active(pane)));
  const { task, by } = namesOf(pane);
  // A worktree's folder and branch are named after its agent's task, which the title says already.
  const placed = !(hasAgent(pane) && pane.worktree);
  return (
    <div className="pane-header">
      <button
        className="pane-handle"
        title={[pane.title, pane.cwd, pane.branch, 'Drag to move, double-click to rename']
          .filter(Boolean)
          .join('\n')}
        onMouseDown={(event) => event.preventDefault()}
        onPointerDown={(event) => dragPane(workbench, pane.id, event)}
        onClick={() => void goToPane(workbench, pane.id)}
        onDoubleClick={() => workbench.run('pane.rename', pane)}
        onContextMenu={(event) => openContextMenu(workbench, event, paneMenu(workbench, pane))}
      >
        <span className="pane-title clip">{task}</span>
        {by && <span className="clip">{by}</span>}
        <ConnectionBadge connection={pane.connection} shell={pane.shell} />
        {!pane.worktree && (
          <span className="pane-directory clip">
            <bdi>{directory}</bdi>
          </span>
        )}
        {placed && pane.branch && (
          <span className="pane-branch">
            <GitBranch aria-label="on branch" />
            <span className="clip">{pane.branch}</span>
          </span>
        )}
      </button>
      {pane.durable && (
        <span className="pane-company" title="Keeps running after quit">
          <Anchor aria-label="Keeps running after quit" />
        </span>
      )}
      <Outlet name="paneBadges" pane={pane} />
      {(pane.status !== 'idle' || pane.interrupted) && (
        <span className="pane-status unless-sidebar">
          <PaneMark pane={pane} worded />
        </span>
      )}
      <Outlet name="paneButtons" pane={pane} />
      {!hasAgent(pane) && !zoomed && (
        <CommandButton
          command="pane.splitRight"
          pane={pane}
          icon={Columns2}
          className="icon-button pane-tools"
        />
      )}
      {zoomed && (
        <CommandButton command="pane.zoom" pane={pane} icon={Minimize2} className="button small">
          Unzoom
        </CommandButton>
      )}
      <IconButton
        icon={Ellipsis}
        label="Pane menu"
        title={activity ? 'Pane menu. A panel has activity' : 'Pane menu'}
        aria-haspopup="menu"
        data-activity={activity || undefined}
        keepsKeyboard
        onClick={(event) => openMenuBelow(workbench, event.currentTarget, paneMenu(workbench, pane))}
      />
      <CommandButton command="pane.close" pane={pane} icon={X} />
    </div>
  );
}
