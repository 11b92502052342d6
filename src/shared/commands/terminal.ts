import type { Command } from './command';

export const TERMINAL_COMMANDS = {
  // Not `Mod`: outside macOS text fields undo by themselves, and Ctrl+Shift+Z is their redo.
  'edit.undo': { title: 'Undo', menu: 'Edit/history', key: 'Cmd+Z' },
  'edit.redo': { title: 'Redo', menu: 'Edit/history', key: 'Cmd+Shift+Z' },
  'edit.cut': { title: 'Cut', menu: 'Edit/clipboard', key: 'Mod+X' },
  'edit.copy': { title: 'Copy', menu: 'Edit/clipboard', key: 'Mod+C' },
  'edit.paste': { title: 'Paste', menu: 'Edit/clipboard', key: 'Mod+V' },
  'edit.selectAll': { title: 'Select All', menu: 'Edit/clipboard', key: 'Mod+A' },
  'terminal.find': { title: 'Find…', menu: 'Edit/find', key: 'Mod+F' },
  'terminal.copyOutput': { title: 'Last Command: Copy Output', menu: 'Edit/output' },
  'terminal.copyHighlighted': { title: 'Highlighted Command: Copy Output', menu: 'Edit/output' },
  'terminal.quote': { title: 'Send Selection to Composer', menu: 'Edit/output', key: 'Mod+Alt+Enter' },
  'terminal.erase': { title: 'Erase Output…', menu: 'Edit/output' },
  'terminal.previousCommand': { title: 'Previous Command', menu: 'Go/commands', key: 'Mod+PageUp' },
  'terminal.nextCommand': { title: 'Next Command', menu: 'Go/commands', key: 'Mod+PageDown' },

  'font.larger': { title: 'Larger Text', menu: 'View/font', key: 'Mod+=' },
  'font.smaller': { title: 'Smaller Text', menu: 'View/font', key: 'Mod+-' },
  'font.reset': { title: 'Reset Text Size', menu: 'View/font', key: 'Mod+0' },
  'terminal.screenReader': { title: 'Turn Screen Reader Mode On or Off', menu: 'View/reader' },
} as const satisfies Record<string, Command>;

export const HISTORY_COMMANDS = {
  // Not H, because Cmd+H hides an app on macOS.
  'history.open': { title: 'History…', menu: 'View/history', key: 'Mod+Y' },
  'history.clear': { title: 'Clear History…', menu: 'View/history' },
} as const satisfies Record<string, Command>;
