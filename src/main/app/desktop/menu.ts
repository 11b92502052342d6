// The native menus, made from the command list. Only macOS shows them; elsewhere the page draws the same ones.
import type { MenuItemConstructorOptions as Item } from 'electron';
import { COMMAND_IDS, type CommandId, COMMANDS, menuGroups, MENUS } from '@shared/commands';
import { type Bindings, shortcutText } from '@shared/shortcuts';

/** On macOS these are in the menu that has the app's name. */
const SETTINGS = menuGroups('File', COMMAND_IDS).find((group) => group.includes('settings.open')) ?? [];
const OF_THE_APP: readonly CommandId[] = [...SETTINGS, 'app.quit'];

const separated = (groups: Item[][]): Item[] =>
  groups.flatMap((group): Item[] => [{ type: 'separator' }, ...group]).slice(1);

export function menuTemplate(bindings: Bindings, mac: boolean, run: (id: CommandId) => void): Item[] {
  const item = (id: CommandId): Item => {
    const shortcut = bindings.get(id);
    return {
      id,
      label: COMMANDS[id].title,
      accelerator: shortcut && !shortcut.after ? shortcutText(shortcut, mac) : undefined,
      // The page handles the keys, the same way in a window as in a browser. macOS ignores this, and runs the item
      // for any key that the page leaves alone: see `keepFromMenus`.
      registerAccelerator: false,
      click: () => run(id),
    };
  };
  const listed = COMMAND_IDS.filter((id) => !(mac && OF_THE_APP.includes(id)));
  const menu = (label: (typeof MENUS)[number], ...more: Item[][]): Item => ({
    label,
    submenu: separated([...menuGroups(label, listed).map((group) => group.map(item)), ...more]),
  });
  if (!mac) return MENUS.map((label) => menu(label));

  const application = separated([
    [{ role: 'about' }],
    SETTINGS.map(item),
    [{ role: 'services' }],
    [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }],
    [item('app.quit')],
  ]);
  return [
    { label: 'Tandem', submenu: application },
    ...MENUS.flatMap((label): Item[] => {
      if (label === 'View') return [menu(label, [{ role: 'togglefullscreen' }])];
      // The Window menu has Minimize, with Cmd+M. The role of Help brings the system's search of the menus.
      return label === 'Help' ? [{ role: 'windowMenu' }, { ...menu(label), role: 'help' }] : [menu(label)];
    }),
  ];
}
