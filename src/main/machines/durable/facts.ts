// What Tandem knows of a durable shell, besides its output.
import type { ShellId } from '@shared/ids';
import { parseJson } from '@shared/json';
import { DEFAULT_PANE_SIZE, type Size } from '@shared/size';
import type { Guard } from '@shared/state';
import type { Progress } from '../../terminal/commands/progress';
import type { Integration } from '../../terminal/hooks/inject';
import type { ShellPart } from '../../terminal/shells/sources';

/** Every position then has 16 digits, so a shell's glob lists the spool's files in order. */
export const FIRST_POSITION = 10 ** 15;

export interface KeptProcess {
  pid: number;
  leader: number;
  device: string;
}

/** Stored as JSON, so its fields are part of the format. */
export interface ShellFacts {
  program: string;
  integration: Integration | undefined;
  guards: Guard[];
  size: Size;
  /** The id of a shell that is in its pane's drawer. A pane's own shell has none here. */
  drawer?: ShellId | undefined;
  standIn?: string | null;
  process?: KeptProcess | null;
  progress?: Progress;
  stateStamp?: string | undefined;
  /** Its output was erased while it was out of reach, so its spool still has that. */
  eraseOwed?: boolean;
}

/** For a shell whose record is lost. It still takes keys and prints, but its commands cannot be followed. */
export const NO_FACTS: ShellFacts = {
  program: 'sh',
  integration: undefined,
  guards: [],
  size: DEFAULT_PANE_SIZE,
};

export function factsIn(json: string | undefined): ShellFacts | undefined {
  return (parseJson(json ?? '') ?? undefined) as ShellFacts | undefined;
}

export const partOf = (facts: ShellFacts | undefined): ShellPart => (facts?.drawer ? 'drawer' : 'own');

/** The facts without the shell's place in a command, which is wrong for a reader that starts elsewhere in the spool. */
export function timeless({ progress, ...known }: ShellFacts): ShellFacts {
  return {
    ...known,
    progress: progress && { ...progress, phase: 'starting', current: undefined, typed: false },
  };
}
