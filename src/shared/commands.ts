// Every command of the interface, declared once. The palette, the menus and the key bindings all come from here.

export type MenuName = 'File' | 'Edit' | 'View' | 'Pane' | 'Go' | 'Help';

export interface Command {
  title: string;
  /** The menu that lists it, and a group within it; groups have separators between them. */
  menu: `${MenuName}/${string}`;
  /** `Mod` is Cmd on macOS and Ctrl+Shift elsewhere, which leaves the shell its own keys. */
  key?: string;
}

export const COMMANDS = {
  'tab.new': { title: 'New Tab', menu: 'File/new', key: 'Mod+T' },
  'phone.pair': { title: 'Pair a Phone…', menu: 'File/devices' },
  'app.quit': { title: 'Quit Tandem', menu: 'File/quit', key: 'Mod+Q' },

  'sidebar.toggle': { title: 'Show or Hide Sidebar', menu: 'View/parts', key: 'Mod+B' },

  'pane.splitRight': { title: 'Split Right', menu: 'Pane/split', key: 'Mod+D' },
  'pane.splitDown': { title: 'Split Down', menu: 'Pane/split', key: 'Mod+S' },
  'drawer.toggle': { title: 'Open or Fold Drawer', menu: 'Pane/drawer', key: 'Mod+J' },
  'drawer.takeOver': { title: 'Take Over or Hand Back Shared Shell', menu: 'Pane/drawer', key: 'Mod+G' },
  'pane.close': { title: 'Close Pane', menu: 'Pane/close', key: 'Mod+W' },

  'tab.next': { title: 'Next Tab', menu: 'Go/tabs', key: 'Mod+]' },
  'tab.previous': { title: 'Previous Tab', menu: 'Go/tabs', key: 'Mod+[' },
} as const satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;
export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];
