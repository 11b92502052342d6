// Every command of the interface, declared once. The palette, the menus and the key bindings all come from here.

export const MENUS = ['File', 'Edit', 'View', 'Pane', 'Go', 'Help'] as const;
type MenuName = (typeof MENUS)[number];

export interface Command {
  title: string;
  /** The menu that lists it, and a group within it; groups have separators between them. */
  menu: `${MenuName}/${string}`;
  /** `Mod` is Cmd on macOS and Ctrl+Shift elsewhere, which leaves the shell its own keys. */
  key?: string;
  /** In place of `key` on macOS, where that one has a usual meaning of its own or another is the habit. */
  macKey?: string;
  /** A command acts on the machine that it is given for, and shows that. `unseen` does not show it, and `here` is always for this one. */
  acts?: 'unseen' | 'here';
}

/** In the order in which the menus and the palette list them. */
export const COMMANDS = {
  'agent.new': { title: 'New Agent…', menu: 'File/new', key: 'Mod+I' },
  'agent.resume': { title: 'Resume a Conversation…', menu: 'File/new' },
  'tab.new': { title: 'New Tab', menu: 'File/new', key: 'Mod+T' },
  'workspace.new': { title: 'New Workspace…', menu: 'File/new', key: 'Mod+N' },
  'project.open': { title: 'Open Project…', menu: 'File/new' },
  'window.new': { title: 'New Window', menu: 'File/new' },
  'pane.reopen': { title: 'Reopen Closed Pane', menu: 'File/new', key: 'Mod+O' },
  'tab.rename': { title: 'Rename Tab…', menu: 'File/tab' },
  'tab.toWindow': { title: 'Move Tab to New Window', menu: 'File/tab', acts: 'unseen' },
  'tab.close': { title: 'Close Tab', menu: 'File/tab' },
  'workspace.edit': { title: 'Edit Workspace…', menu: 'File/workspace' },
  'workspace.toWindow': { title: 'Move Workspace to New Window', menu: 'File/workspace' },
  'workspace.close': { title: 'Close Workspace', menu: 'File/workspace' },
  'worktrees.open': { title: 'Worktrees…', menu: 'File/project' },
  'project.edit': { title: 'Project File…', menu: 'File/project' },
  'project.saveLayout': { title: 'Save Layout…', menu: 'File/project' },
  'machine.add': { title: 'Add Machine…', menu: 'File/devices', acts: 'here' },
  'machine.remove': { title: 'Remove Machine…', menu: 'File/devices', acts: 'unseen' },
  'phone.pair': { title: 'Pair a Device…', menu: 'File/devices' },

  'palette.open': { title: 'Command Palette…', menu: 'View/parts', key: 'Mod+P' },
  'sidebar.toggle': { title: 'Show or Hide Sidebar', menu: 'View/parts', key: 'Mod+B' },
  'window.reload': { title: 'Reload Window', menu: 'View/parts' },

  'pane.splitRight': { title: 'Split Right', menu: 'Pane/split', key: 'Mod+D' },
  'pane.splitDown': { title: 'Split Down', menu: 'Pane/split', key: 'Mod+S' },
  'pane.zoom': { title: 'Zoom or Unzoom Pane', menu: 'Pane/split', key: 'Mod+Enter' },
  'drawer.toggle': { title: 'Open or Fold Drawer', menu: 'Pane/drawer', key: 'Mod+J' },
  'drawer.takeOver': { title: 'Take Over or Hand Back', menu: 'Pane/drawer', key: 'Mod+G' },
  'pane.moveLeft': { title: 'Move Pane Left', menu: 'Pane/move' },
  'pane.moveRight': { title: 'Move Pane Right', menu: 'Pane/move' },
  'pane.moveUp': { title: 'Move Pane Up', menu: 'Pane/move' },
  'pane.moveDown': { title: 'Move Pane Down', menu: 'Pane/move' },
  'pane.moveToTab': { title: 'Move Pane to New Tab', menu: 'Pane/move' },
  'pane.grow': { title: 'Make Pane Larger', menu: 'Pane/size' },
  'pane.shrink': { title: 'Make Pane Smaller', menu: 'Pane/size' },
  'pane.resizeLeft': { title: 'Move Divider Left', menu: 'Pane/size' },
  'pane.resizeRight': { title: 'Move Divider Right', menu: 'Pane/size' },
  'pane.resizeUp': { title: 'Move Divider Up', menu: 'Pane/size' },
  'pane.resizeDown': { title: 'Move Divider Down', menu: 'Pane/size' },
  'tab.equalise': { title: 'Equalise Panes', menu: 'Pane/size' },
  'tab.typeTogether': { title: 'Start or Stop Typing into All Shells', menu: 'Pane/together' },
  'pane.typeTogether': { title: 'Type into This Pane Too, or Not', menu: 'Pane/together' },
  'pane.rename': { title: 'Rename Pane…', menu: 'Pane/close', key: 'Mod+R', acts: 'unseen' },
  'pane.private': { title: 'Turn Privacy On or Off', menu: 'Pane/close', acts: 'unseen' },
  'pane.restart': { title: 'Restart or Reconnect Pane', menu: 'Pane/close' },
  'pane.runAgain': { title: 'Run Restored Command Again', menu: 'Pane/close' },
  'pane.markUnread': { title: 'Mark as Unread', menu: 'Pane/mark', acts: 'unseen' },
  'pane.dismiss': { title: 'Dismiss Result', menu: 'Pane/mark', acts: 'unseen' },
  'agent.continue': { title: 'Continue Interrupted Agent', menu: 'Pane/mark', acts: 'unseen' },
  'agent.continueAll': { title: 'Continue All Interrupted Agents', menu: 'Pane/mark', acts: 'unseen' },
  'pane.close': { title: 'Close Pane', menu: 'Pane/close', key: 'Mod+W', acts: 'unseen' },

  'inbox.open': { title: 'Inbox', menu: 'Go/waiting', key: 'Mod+Alt+K', acts: 'here' },
  'focus.waiting': { title: 'Next Waiting Pane', menu: 'Go/waiting', key: 'Mod+K', macKey: 'Cmd+Shift+K' },
  'focus.left': {
    title: 'Focus Pane on the Left',
    menu: 'Go/panes',
    key: 'Mod+Left',
    macKey: 'Cmd+Alt+Left',
  },
  'focus.right': {
    title: 'Focus Pane on the Right',
    menu: 'Go/panes',
    key: 'Mod+Right',
    macKey: 'Cmd+Alt+Right',
  },
  'focus.up': { title: 'Focus Pane Above', menu: 'Go/panes', key: 'Mod+Up', macKey: 'Cmd+Alt+Up' },
  'focus.down': {
    title: 'Focus Pane or Drawer Below',
    menu: 'Go/panes',
    key: 'Mod+Down',
    macKey: 'Cmd+Alt+Down',
  },
  'focus.next': { title: 'Focus Next Pane', menu: 'Go/panes' },
  'focus.last': { title: 'Focus Last Used Pane', menu: 'Go/panes' },
  'focus.sidebar': { title: 'Focus Sidebar', menu: 'Go/panes' },
  'tab.next': { title: 'Next Tab', menu: 'Go/tabs', key: 'Mod+]' },
  'tab.previous': { title: 'Previous Tab', menu: 'Go/tabs', key: 'Mod+[' },
  'tab.back': { title: 'Last Used Tab', menu: 'Go/tabs' },
  'tab.1': { title: 'Tab 1', menu: 'Go/numbers', key: 'Mod+1' },
  'tab.2': { title: 'Tab 2', menu: 'Go/numbers', key: 'Mod+2' },
  'tab.3': { title: 'Tab 3', menu: 'Go/numbers', key: 'Mod+3' },
  'tab.4': { title: 'Tab 4', menu: 'Go/numbers', key: 'Mod+4' },
  'tab.5': { title: 'Tab 5', menu: 'Go/numbers', key: 'Mod+5' },
  'tab.last': { title: 'Last Tab', menu: 'Go/numbers', key: 'Mod+9' },
  'workspace.next': { title: 'Next Workspace', menu: 'Go/workspaces', key: 'Mod+Alt+]' },
  'workspace.previous': { title: 'Previous Workspace', menu: 'Go/workspaces', key: 'Mod+Alt+[' },

  'help.welcome': { title: 'Introduction', menu: 'Help/help', acts: 'here' },

  'review.open': { title: 'Review Changes', menu: 'View/review', key: 'Mod+Alt+V' },
  'review.land': { title: 'Commit, Check and Land…', menu: 'View/review' },
  'review.compare': { title: 'Compare Attempts', menu: 'View/review' },

  'panel.subagents': { title: 'Show or Hide Subagents Panel', menu: 'View/panels' },

  'panel.git': { title: 'Show or Hide Git Panel', menu: 'View/panels' },
  'panel.files': { title: 'Show or Hide Files Panel', menu: 'View/panels' },
  'panel.focus': { title: 'Focus Next Panel', menu: 'View/panels', key: 'Mod+E' },

  'voice.toggle': {
    title: 'Enter or Leave Voice Mode',
    menu: 'View/panels',
    key: 'Mod+M',
    macKey: 'Cmd+Shift+M',
  },

  'agent.connect': { title: 'Connect an Agent…', menu: 'File/devices' },

  'connection.open': { title: 'New Tab on a Host or Container…', menu: 'File/new' },
  'connection.drawer': { title: 'Open Drawer on a Host or Container…', menu: 'Pane/drawer' },
  'connection.manage': { title: 'Hosts and Tool Instances…', menu: 'File/devices' },
  'pane.durable': { title: 'Keep Pane Running or End It at Quit', menu: 'Pane/close', acts: 'unseen' },

  'attach.files': { title: 'Attach Files…', menu: 'File/attach' },
  'attach.folder': { title: 'Attach a Folder…', menu: 'File/attach' },

  'approval.focus': { title: 'Answer Approval', menu: 'Go/waiting', key: 'Mod+L' },
  'pane.teammate': { title: "Allow or End This Pane's Teamwork", menu: 'Pane/close', acts: 'unseen' },
  'pane.manager': { title: 'Let This Pane Manage Others, or Stop It…', menu: 'Pane/close' },

  // Not `Mod`: outside macOS text fields undo by themselves, and Ctrl+Shift+Z is their redo.
  'edit.undo': { title: 'Undo', menu: 'Edit/history', key: 'Cmd+Z' },
  'edit.redo': { title: 'Redo', menu: 'Edit/history', key: 'Cmd+Shift+Z' },
  'edit.cut': { title: 'Cut', menu: 'Edit/clipboard', key: 'Mod+X' },
  'edit.copy': { title: 'Copy', menu: 'Edit/clipboard', key: 'Mod+C' },
  'edit.paste': { title: 'Paste', menu: 'Edit/clipboard', key: 'Mod+V' },
  'edit.selectAll': { title: 'Select All', menu: 'Edit/clipboard', key: 'Mod+A' },
  'terminal.find': { title: 'Find…', menu: 'Edit/find', key: 'Mod+F' },
  'search.open': { title: 'Search Everything…', menu: 'Edit/find', key: 'Mod+Alt+F' },
  'terminal.copyMode': { title: 'Copy Mode', menu: 'Edit/find', key: 'Mod+Alt+C' },
  'terminal.quickSelect': { title: 'Quick Select', menu: 'Edit/find', key: 'Mod+Alt+E' },
  'terminal.copyOutput': { title: 'Last Command: Copy Output', menu: 'Edit/output' },
  'terminal.copyHighlighted': { title: 'Highlighted Command: Copy Output', menu: 'Edit/output' },
  'terminal.quote': { title: 'Send Selection to Agent', menu: 'Edit/output', key: 'Mod+Alt+Enter' },
  'terminal.clear': { title: 'Clear View', menu: 'Edit/output', key: 'Cmd+K' },
  'terminal.erase': { title: 'Erase Output…', menu: 'Edit/output' },
  'terminal.previousCommand': {
    title: 'Previous Command',
    menu: 'Go/commands',
    key: 'Mod+PageUp',
    macKey: 'Cmd+Up',
  },
  'terminal.nextCommand': {
    title: 'Next Command',
    menu: 'Go/commands',
    key: 'Mod+PageDown',
    macKey: 'Cmd+Down',
  },

  'font.larger': { title: 'Larger Text', menu: 'View/font', key: 'Mod+=' },
  'font.smaller': { title: 'Smaller Text', menu: 'View/font', key: 'Mod+-' },
  'font.reset': { title: 'Reset Text Size', menu: 'View/font', key: 'Mod+0' },
  'terminal.screenReader': { title: 'Turn Screen Reader Mode On or Off', menu: 'View/reader' },

  // Not H, because Cmd+H hides an app on macOS.
  'history.open': { title: 'History…', menu: 'View/history', key: 'Mod+Y' },
  'history.clear': { title: 'Clear History…', menu: 'View/history' },

  'settings.open': { title: 'Settings…', menu: 'File/settings', key: 'Mod+,' },
  'settings.openFile': { title: 'Open settings.json', menu: 'File/settings' },
  'extensions.open': { title: 'Extensions…', menu: 'File/settings' },
  'shortcuts.open': { title: 'Keyboard Shortcuts…', menu: 'Help/help' },

  'app.quit': { title: 'Quit Tandem', menu: 'File/quit', key: 'Mod+Q', acts: 'here' },
} as const satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;
export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

/** Those of `offered` that a menu lists, in its groups. */
export function menuGroups(menu: MenuName, offered: readonly CommandId[]): CommandId[][] {
  const ids = offered.filter((id) => COMMANDS[id].menu.startsWith(`${menu}/`));
  return [...Map.groupBy(ids, (id) => COMMANDS[id].menu).values()];
}

/** An extension's name and the id that it gave a command, as in `chat-terminal/toggle`. */
export type AddedCommandId = `${string}/${string}`;
/** What a shortcut can run. */
export type BindableId = CommandId | AddedCommandId;
export const ADDED_COMMAND_PATTERN = String.raw`[a-z][a-z\d-]*/.+`;
const ADDED_COMMAND = new RegExp(`^${ADDED_COMMAND_PATTERN}$`);

/** By its form alone, since the extension may be off, or not installed yet. */
export function isAddedCommand(id: string): id is AddedCommandId {
  return ADDED_COMMAND.test(id);
}
