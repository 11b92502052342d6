// The top of the window, by which it is moved. The system draws only its own buttons there.
import { Hourglass, Menu, PanelLeft, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { menuGroups, MENUS } from '@shared/commands';
import { IN_BROWSER, KEYBOARD_OS } from '../../client/platform';
import { IconButton } from '../../ui/IconButton';
import { OFFERED_COMMANDS } from '../commands/bindings';
import { CommandButton, Shortcut } from '../commands/CommandButton';
import { currentWorkspace } from '../current';
import { commandItem, openMenuBelow } from '../dialogs/ContextMenu';
import { MachineName } from '../MachineName';
import { Outlet } from '../Outlet';
import { useUi, useWorkbench, type Workbench } from '../workbench';
import { Tabs } from './Tabs';

function openMenus(workbench: Workbench, button: Element): void {
  const items = MENUS.map((label) => ({
    label,
    shortcut: '›',
    run() {
      const groups = menuGroups(label, OFFERED_COMMANDS);
      openMenuBelow(
        workbench,
        button,
        groups.map((ids) => ids.map((id) => commandItem(workbench, id))),
      );
    },
  }));
  openMenuBelow(workbench, button, [items]);
}

export function TitleBar(): ReactNode {
  const workbench = useWorkbench();
  const sidebarOpen = useUi((state) => state.sidebarOpen);
  // The sidebar lists every pane, so tabs say something more only if the person has named one.
  const named = useUi(({ app }) => currentWorkspace(app)?.tabs.some(({ title }) => title !== null));
  const workspace = useUi(({ app }) => app.activeWorkspace);
  const quitting = useUi(({ app }) => app.quitting);
  return (
    <header className="title-bar" data-drop-workspace={workspace}>
      {(IN_BROWSER || KEYBOARD_OS !== 'macos') && (
        <IconButton
          icon={Menu}
          label="Menu"
          title="Menu"
          aria-haspopup="menu"
          keepsKeyboard
          onClick={(event) => openMenus(workbench, event.currentTarget)}
        />
      )}
      <CommandButton command="sidebar.toggle" icon={PanelLeft} />
      <MachineName />
      {!sidebarOpen && <Outlet name="titleBar" />}
      {(!sidebarOpen || named) && <Tabs />}
      <span className="spacer" />
      {quitting && (
        <output className="title-note">
          <Hourglass />
          Quits when the agents are idle
          <button className="button small" onClick={() => workbench.act('app.stay', {})}>
            Cancel
          </button>
        </output>
      )}
      <CommandButton command="palette.open" icon={Search} className="title-search">
        <span>Commands</span>
        <Shortcut command="palette.open" />
      </CommandButton>
    </header>
  );
}
