// What a kind of connection implements. Each goes through a tool that the user has already configured, such as ssh.
import type { Remote } from '@shared/connection';
import type { Settings } from '@shared/settings/schema';
import type { Ran } from '@system/run';
import type { System } from '@system/system';
import type { Launch } from '../terminal/hooks/inject';

export interface RemoteScript {
  /** For a POSIX sh at the other end. */
  script: string;
  /** It gets a terminal there. Otherwise its input and output are bytes on pipes. */
  tty: boolean;
  /** More options for the tool. */
  options?: readonly string[];
}

/** A connection that has been made. */
export interface Link {
  launch(script: RemoteScript): Launch;
  /** A script that does the same, and is short enough for any server to take as a command. */
  shorten(script: string): Promise<string>;
  /** A sentence, if the tool ended because the connection did. */
  whyEnded(code: number): Promise<string | undefined>;
}

export interface LocalTools {
  system: System;
  settings: () => Pick<Settings, 'ssh.config'>;
  /** Runs a local program to its end, in the login environment. A missing one is a 400. */
  run(argv: readonly string[]): Promise<Ran>;
}

export interface Suggestion {
  connection: string;
  /** What else helps to pick it, such as a container's image. */
  detail?: string | undefined;
}

export interface ConnectionKind<R extends Remote> {
  /** Whether SHELL names the user's shell there. Otherwise it is bash, or else sh. */
  hasLogin: boolean;
  /** Whether a long script must be sent ahead of the command that runs it. */
  needsShortCommands?: boolean;
  /** Why this system cannot have such a connection at all. */
  unavailable?(system: System): string | undefined;
  argv(remote: R, script: RemoteScript, tools: Omit<LocalTools, 'run'>): string[];
  /** A sentence, if something is missing at the other end. Finding out may use the person's identity. */
  whyUnreachable?(remote: R, tools: LocalTools): Promise<string | undefined>;
  /** A sentence, if the tool ended because the connection did and not because the shell exited. */
  whyEnded?(remote: R, code: number, tools: LocalTools): Promise<string | undefined>;
  /** The connections of this kind to offer in a picker. */
  find?(tools: LocalTools): Promise<Suggestion[]>;
}
