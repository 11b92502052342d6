// What a provider implements to run in a terminal pane: starting its text interface, and following its conversation.
import type { LaunchOptions } from '@shared/launch';
import type { Shell } from '../../terminal/shells/shell';
import type { Keeper } from './records';

export interface LaunchContext extends Keeper {
  /** How to start Tandem's MCP server. */
  mcp: { command: string; args: string[] };
}

export interface RunSetup {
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
  /** What gives it Tandem's MCP server for this one run, beside the user's own, and the chosen model and mode. */
  connect(context: LaunchContext, chosen: Omit<LaunchOptions, 'args'> & { cwd: string }): RunSetup;
  /** The arguments for a new conversation, and its id if the CLI lets that be chosen. */
  begin(prompt: string | undefined): { args: string[]; id: string | null };
  resume(id: string, prompt?: string): string[];
  /** The options that choose a conversation or give its first message. A resume leaves each out, with its value. */
  openingOptions: readonly string[];
  /**
   * Tells which conversation a CLI that Tandem started is in, since the person can move to another. If it cannot, and
   * for one that was typed and has no `conversationOf`, that is told from which of its records changes during a turn.
   */
  follow?(context: LaunchContext, shell: Shell, note: (id: string) => void): boolean;
  conversationOf?(keeper: Keeper, pid: number): string | undefined;
  /** Matches `Screen.aroundCursor` only in its empty message box, and not in a draft, a menu or its shell mode. */
  emptyBox: RegExp;
  /** If it reports its state only after a query, which a durable shell cannot answer in time. */
  stateFiles?: StateFiles;
  /** Whether it exited only because it restarted itself with the arguments of `begin`, which work once. */
  failedToRestart?(code: number, screen: string, id: string): boolean;
}
