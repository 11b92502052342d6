// All that the desktop window can reach outside its sandbox.
import type { CommandId } from './commands';
import type { MachineId, PaneId } from './ids';
import type { CallAnswer, Post, StreamMessage } from './link';

export const EDIT_ACTIONS = ['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll'] as const;
export type EditAction = (typeof EDIT_ACTIONS)[number];

export interface DiskFile {
  path: string;
  /** In a folder that was chosen, its path from that folder's name on. */
  name: string;
  size: number;
}

/** How much more a message can carry. */
export interface Room {
  files: number;
  bytes: number;
}

export interface FoundFiles {
  /** They end with the first that there is no room for. */
  files: DiskFile[];
  skipped: { name: string; reason: 'tooling' | 'link' | 'unreadable' }[];
}

/** What only a desktop can do. The main process implements it, and the page calls it by name. */
export interface DesktopActions {
  /** Nothing if the person cancels. */
  chooseFolder(): Promise<string | undefined>;
  /** None if the person cancels. */
  chooseFiles(): Promise<string[]>;
  /** A file, or all that a folder holds. Nothing is read. */
  findFiles(path: string, room: Room): Promise<FoundFiles>;
  /** Acts on whatever has the keyboard. The page reads the clipboard only through the event that `paste` causes. */
  edit(action: EditAction): void;
  writeClipboard(text: string): Promise<void>;
  /** Refuses all but http, https and mailto. */
  openLink(url: string): Promise<void>;
  /** The system draws them over the page's title bar. */
  colourWindowButtons(background: string, symbols: string): void;
  /** For a window beside a `tandem serve`, whose page does the notifying: how many panes need the person. */
  badgeDock(count: number): void;
  /** For such a window too, when the system has refused a notification. */
  bounceDock(): void;
  /** `place` is what its page's address has after the #. */
  openWindow(place: string): void;
  /** Closes every window and leaves everything running, with no further question. */
  closeWindows(): void;
}

export type DesktopMessage =
  | { type: 'command'; id: CommandId }
  | { type: 'go'; machine: MachineId | null; pane: PaneId | undefined };

/** The query of a page whose services are those of a `tandem serve`, and not the app's own. */
export const SERVED_QUERY = '?served';

/** A file on disk is read by the main process, so that its size costs the page nothing. */
export type UploadSource = { path: string } | { bytes: ArrayBuffer };

export interface Bridge {
  /** Opens a stream for one of the window's links, ending any that it had before. The listener gets null at its end. */
  open(page: string, machine: MachineId | undefined, listener: (message: StreamMessage | null) => void): void;
  post(page: string, post: Post): void;
  close(page: string): void;
  listen(listener: (message: DesktopMessage) => void): void;
  desktop(action: keyof DesktopActions, args: unknown[]): Promise<CallAnswer>;
  /** `progress` is told how many bytes have been stored. Calling the result cancels it, which still brings an answer. */
  upload(
    source: UploadSource,
    fields: { name: string; machine: MachineId | undefined },
    progress: (bytes: number) => void,
    done: (answer: CallAnswer) => void,
  ): () => void;
  /** Where a dropped `File` is on disk. Empty for one that is not, such as an image dragged from a web page. */
  pathOf(file: object): string;
}

export const IPC = {
  open: 'open',
  post: 'post',
  close: 'close',
  down: 'down',
  listen: 'listen',
  tell: 'tell',
  desktop: 'desktop',
  upload: 'upload',
} as const;
