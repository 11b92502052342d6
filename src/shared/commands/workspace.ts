import type { Command } from './command';

export const WORKSPACE_COMMANDS = {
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
