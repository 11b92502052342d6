import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneStatus } from '@shared/api/panes';
import { panesOf } from '@shared/layout';
import type { Tab } from '@shared/state';
import { onFirstClick } from '../../ui/first-click';
import { IconButton } from '../../ui/IconButton';
import { revealRef } from '../../ui/refs';
import { Status } from '../../ui/Status';
import { closeTab } from '../closing/actions';
import { CommandButton } from '../commands/CommandButton';
import { currentWorkspace } from '../current';
import { openContextMenu } from '../dialogs/ContextMenu';
import { goToPane } from '../keyboard';
import { useUi, useWorkbench } from '../workbench';
import { dragTab } from './drag';
import { renameTab } from './RenameDialog';

/** A tab shows the first of these that any of its panes has. */
const BY_URGENCY: readonly PaneStatus[] = ['needs_input', 'failed', 'working', 'done'];

function TabItem({ tab, position, active }: { tab: Tab; position: number; active: boolean }): ReactNode {
  const workbench = useWorkbench();
  const panes = panesOf(tab.layout);
  const title = useUi((state) => tab.title ?? state.app.panes[tab.focused]?.title);
  const status = useUi(({ app }) =>
    BY_URGENCY.find((wanted) => panes.some((id) => app.panes[id]?.status === wanted)),
  );
  const close = (): void => void workbench.attempt(closeTab(workbench, tab));
  const rename = (): void => renameTab(workbench, tab);
  return (
    <li
      ref={active ? revealRef : undefined}
      className="tab"
      data-active={active || undefined}
      data-drop-position={position}
      data-drop-pane={tab.focused}
    >
      <button
        className="tab-label"
        aria-current={active}
        title={title}
        onMouseDown={(event) => event.preventDefault()}
        onPointerDown={(event) => dragTab(workbench, tab.id, event)}
        onClick={() => void goToPane(workbench, tab.focused)}
        onAuxClick={(event) => event.button === 1 && onFirstClick(close)(event)}
        onDoubleClick={rename}
        onContextMenu={(event) =>
          openContextMenu(workbench, event, [
            [
              { label: 'Rename Tab…', run: rename },
              {
                label: 'Move to New Window',
                run: () => workbench.run('tab.toWindow', workbench.state.app.panes[tab.focused]),
              },
              { label: 'Close Tab', run: close },
            ],
          ])
        }
      >
        {status && <Status status={status} />}
        <span className="clip">{title}</span>
        {panes.length > 1 && <span className="tab-count">+{panes.length - 1}</span>}
      </button>
      <IconButton icon={X} label={`Close tab ${title}`} keepsKeyboard onClick={onFirstClick(close)} />
    </li>
  );
}

export function Tabs(): ReactNode {
  const workspace = useUi((state) => currentWorkspace(state.app));
  return (
    <nav className="tab-bar" aria-label="Tabs">
      <ul className="tabs" onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}>
        {workspace?.tabs.map((tab, position) => (
          <TabItem key={tab.id} tab={tab} position={position} active={tab.id === workspace.activeTab} />
        ))}
      </ul>
      <CommandButton command="tab.new" icon={Plus} />
    </nav>
  );
}
