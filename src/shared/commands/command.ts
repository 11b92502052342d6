export type MenuName = 'File' | 'Edit' | 'View' | 'Pane' | 'Go' | 'Help';

export interface Command {
  title: string;
  /** The menu that lists it, and a group within it; groups have separators between them. */
  menu: `${MenuName}/${string}`;
  /** `Mod` is Cmd on macOS and Ctrl+Shift elsewhere, which leaves the shell its own keys. */
  key?: string;
}
