// What a provider implements to run in a terminal pane: starting its text interface, and finding its conversation again.
import type { Common } from '../../storage/common';
import type { Shell } from '../../terminal/shells/shell';

export interface LaunchContext extends Common<'system' | 'dataFolder'> {
  /** What the CLI will be started with. */
  env: Record<string, string>;
  /** How to start Tandem's MCP server. */
  mcp: { command: string; args: string[] };
}

interface Conversation {
  id: string;
  /** Where it was held. A CLI may not find it from anywhere else. */
  cwd: string | undefined;
  /** The CLI's record of it, with one entry of JSON on each line. */
  file: string;
}

export interface McpSetup {
  args: string[];
  env?: Record<string, string>;
  /** Looks after what was set up, for as long as the CLI runs. */
  tend?(shell: Shell): void;
}

/** What a CLI would have said in an OSC 7501 report. */
export interface CliState {
  state: 'idle' | 'working' | 'blocked' | 'done' | 'error';
  kind?: 'permission' | 'question';
  message?: string | undefined;
  conversation?: string;
  /** Tells one turn's end from another's. */
  turn?: string | undefined;
}

/** In a path's names, stands for each entry of the folder before it. */
export const ANY_NAME = '*';

/** Where a CLI writes its state down. Paths are lists of names under its folder, which may be on another machine. */
export interface StateFiles {
  /** The variable that names its folder. */
  variable: string;
  /** Its folder otherwise, under the home. */
  folder: string;
  stateOf(pid: number): string[];
  /** Matches a screen that ends in a question which it asks before it has written that file. */
  openingQuestion: RegExp;
  /**
   * Gives nothing to leave the state as it is. It is called when the file's text changes, and again until it has been
   * called with `settled`, by when the CLI's other files have caught up. `tail` reads the end of one of those.
   */
  read(
    text: string,
    settled: boolean,
    tail: (path: string[]) => Promise<string>,
  ): Promise<CliState | undefined>;
}

export interface TextInterface {
  /** What gives it Tandem's MCP server for this one run, beside the user's own. */
  connect(context: LaunchContext): McpSetup;
  /** The arguments for a new conversation, and its id if the CLI lets that be chosen. */
  begin(prompt: string | undefined): { args: string[]; id: string | null };
  resume(id: string): string[];
  /** Arguments that keep it from undoing the guards in the commands that it runs. */
  keepGuards?: string[];
  /** Nothing if the CLI has kept no conversation by that id, as when no message was ever sent. */
  find(context: LaunchContext, id: string): Conversation | undefined;
  /** The agent's words, for an entry of that record that is a reply. Empty for the person's, and nothing for any other. */
  wordsIn(entry: unknown): string | undefined;
  /** Tells which conversation the running CLI is in, since the person can move to another. */
  follow?(context: LaunchContext, shell: Shell, note: (id: string) => void): void;
  /** Matches `Screen.aroundCursor` only in its empty message box, and not in a draft, a menu or its shell mode. */
  emptyBox: RegExp;
  /** Matches a screen that ends in a question about trust or a login, if the CLI reports no status for those. */
  startQuestion?: RegExp;
  /** If it reports its state only after a query, which a durable shell cannot answer in time. */
  stateFiles?: StateFiles;
  /** Whether it exited only because it restarted itself with the arguments of `begin`, which work once. */
  failedToRestart?(code: number, screen: string, id: string): boolean;
}
