import { Anchor, Columns2, EyeOff, GitBranch, Maximize2, Minimize2, Rows2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { ConnectionBadge } from '../../terminal/ConnectionBadge';
import { Status } from '../../ui/Status';
import { CommandButton } from '../commands/CommandButton';
import { currentTab, paneFolder } from '../current';
import { goToPane } from '../keyboard';
import { Outlet } from '../Outlet';
import { PanelButtons } from '../panels/PanelButtons';
import { useUi, useWorkbench } from '../workbench';
import { dragPane } from './drag';
import { openPaneMenu } from './pane-menu';

export function PaneHeader({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const directory = useUi((state) => paneFolder(state.app, pane));
  const zoomed = useUi((state) => currentTab(state.app)?.zoomed ?? false);
  const alone = useUi((state) => 'pane' in (currentTab(state.app)?.layout ?? {}));
  const panelsHidden = useUi((state) => state.panelsHidden?.pane === pane.id);
  return (
    <div className="pane-header">
      <button
        className="pane-handle"
        title={`${pane.title}\n${pane.cwd}\nDrag to move, double-click to rename`}
        onMouseDown={(event) => event.preventDefault()}
        onPointerDown={(event) => dragPane(workbench, pane.id, event)}
        onClick={() => void goToPane(workbench, pane.id)}
        onDoubleClick={() => workbench.run('pane.rename', pane)}
        onContextMenu={(event) => openPaneMenu(workbench, event, pane)}
      >
        <span className="pane-title clip">{pane.title}</span>
        <ConnectionBadge connection={pane.connection} shell={pane.shell} />
        <span className="pane-directory clip">
          <bdi>{directory}</bdi>
        </span>
        {pane.branch && (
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
      {pane.status !== 'idle' && <Status status={pane.status} worded />}
      {!panelsHidden && <PanelButtons pane={pane} />}
      <Outlet name="paneButtons" pane={pane} />
      <span className="pane-tools">
        {!pane.private && <CommandButton command="pane.private" pane={pane} icon={EyeOff} />}
        <CommandButton command="pane.splitRight" pane={pane} icon={Columns2} />
        <CommandButton command="pane.splitDown" pane={pane} icon={Rows2} />
        {!alone && !zoomed && <CommandButton command="pane.zoom" pane={pane} icon={Maximize2} />}
      </span>
      {zoomed && (
        <CommandButton command="pane.zoom" pane={pane} icon={Minimize2} className="button small">
          Unzoom
        </CommandButton>
      )}
      <CommandButton command="pane.close" pane={pane} icon={X} />
    </div>
  );
}
