// The native menus, made from the command list. Only macOS shows them; elsewhere the page draws the same ones.
import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMAND_IDS, type CommandId, COMMANDS, menuGroups, MENUS } from '@shared/commands';
import { type Bindings, shortcutText } from '@shared/shortcuts';

export function installMenu(bindings: Bindings, run: (id: CommandId) => void): void {
  const mac = process.platform === 'darwin';
  const item = (id: CommandId): MenuItemConstructorOptions => {
    const shortcut = bindings.get(id);
    return {
      id,
      label: COMMANDS[id].title,
      accelerator: shortcut && !shortcut.after ? shortcutText(shortcut, mac) : undefined,
      // The page handles the keys, the same way in a window as in a browser. The menu only shows them.
      registerAccelerator: false,
      click: () => run(id),
    };
  };
  const listed = COMMAND_IDS.filter((id) => !(mac && id === 'app.quit'));
  const menus = MENUS.map((label) => {
    const submenu = menuGroups(label, listed).flatMap((group): MenuItemConstructorOptions[] => [
      { type: 'separator' },
      ...group.map(item),
    ]);
    return { label, submenu: submenu.slice(1) };
  }).filter(({ submenu }) => submenu.length > 0);

  const application: MenuItemConstructorOptions = {
    label: 'Tandem',
    submenu: [
      { role: 'about' },
      { type: 'separator' },
      { role: 'hide' },
      { role: 'hideOthers' },
      { type: 'separator' },
      item('app.quit'),
    ],
  };
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(mac ? [application, ...menus, { role: 'windowMenu' }] : menus),
  );
}
