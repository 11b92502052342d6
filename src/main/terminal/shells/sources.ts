// The interface through which `Shells` gets a process for a shell, without knowing the places where one can run.
import type { Remote } from '@shared/connection';
import type { PaneId, ShellId } from '@shared/ids';
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import type { Progress } from '../commands/progress';
import type { Attempt } from '../hooks/start-script';
import type { Program } from '../setup/shell-setup';
import type { Transport, TransportEvents } from '../transport';
import type { Shell } from './shell';
import type { ShellProcess } from './shell-options';

/** A source's script exits with this when the directory on another machine cannot be entered. */
export const NO_DIRECTORY = 72;

export type ShellPart = 'own' | 'drawer';

export interface RemotePlace {
  connection: Remote;
  /** A path there. With none, it starts where a login does. */
  cwd: string | undefined;
  /** The directory is only where a shell once was, so if it has gone, the shell starts where a login does. */
  remembered?: boolean;
}

/** A connection that is made, or being made. */
export interface RemoteTerminals {
  /** Runs a script there on a terminal. The transport lets go of the connection when it ends. */
  openTerminal(script: string, size: Size, events: TransportEvents): Transport;
}

export interface PrivateShellRequest {
  id: ShellId;
  /** The pane in which its connection's questions are asked. */
  pane: PaneId | undefined;
  program: Exclude<Program, 'shared'>;
  /** On this machine, even when the shell is not. */
  cwd: string;
  remote?: RemotePlace | undefined;
  size: Size;
}

export interface ShellRequest extends Omit<PrivateShellRequest, 'program'> {
  pane: PaneId;
  program: Program;
  /** An agent can write to it, so it gets the guards. */
  guarded: boolean;
  /** The connection of `remote`, if it is being made already. The shell takes it over, unless it is durable. */
  hold?: RemoteTerminals | undefined;
  /** It can outlive the app. */
  durable?: boolean;
  /** Extra variables for the process. */
  env?: Record<string, string>;
}

export interface ShellStart {
  /** Goes in the environment of all that the shell starts. */
  marker: string;
  /** Set for a shell that an agent will use, which must reach a marked prompt. */
  attempt: Attempt | undefined;
  appearance: Appearance;
}

export interface ShellSource extends ShellProcess {
  marker: string;
  /** The id that an earlier run gave it, if it is a drawer's. */
  drawer?: ShellId | undefined;
  /** Where an earlier run left off following its commands. */
  progress?: Progress | undefined;
  /** Called with the shell that was made from it. */
  follow?(shell: Shell): void;
}

export interface ShellSources {
  create(request: ShellRequest, start: ShellStart): ShellSource;
  /** With no pane's variables, no guards and no hooks. */
  createPrivate(request: PrivateShellRequest, marker: string): ShellSource;
  /** The durable shell that an earlier run left in this part of the pane. */
  resume(pane: PaneId, part: ShellPart, appearance: Appearance): ShellSource | undefined;
}
