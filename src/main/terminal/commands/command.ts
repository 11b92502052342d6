// One command in an integrated shell, from its start to its result.
import type { Actor } from '@shared/actor';
import type { ScreenMark } from '../screen/screen';

export interface Command {
  /** As it was typed, or as the agent wrote it. */
  text: string;
  readonly by: Actor;
  /** With `by: 'device'`, what the device was called at the time. */
  readonly deviceName: string | undefined;
  readonly cwd: string;
  readonly startedMs: number;
  /** For an agent's: what the shell said of its jobs as it started. */
  jobs?: string;
  /** Its output is the log between these. There is no end until it has one. */
  start: number;
  end?: number;
  /** The first of that output, kept here once the log may drop it. */
  head?: Buffer | undefined;
  /** Where it is on the screen: the prompt's row, and the start and end of its output. */
  readonly marks: { prompt: ScreenMark | undefined; output: ScreenMark; end?: ScreenMark };
  /** Set when the next prompt is drawn. The shell may give no exit code, and Tandem may not have seen it end. */
  result?: { exitCode: number | undefined; durationMs: number | undefined; cwd: string };
}

/** The text of a command that has been erased, or that began before Tandem did and was not stored whole. */
export const UNKNOWN_TEXT = ' ';

/** A person who starts a command with a space does not want it remembered. */
export function isOffTheRecord({ by, text }: Command): boolean {
  return text === UNKNOWN_TEXT || (by !== 'agent' && text.startsWith(' '));
}

/** A prompt that is redrawn, as zsh's is at a resize, can lose its mark. It ends on the row above the output. */
export function promptLine({ marks }: Command): number | undefined {
  return marks.prompt?.line ?? (marks.output.line === undefined ? undefined : marks.output.line - 1);
}

export function releaseMarks({ marks }: Command): void {
  for (const mark of [marks.prompt, marks.output, marks.end]) mark?.dispose();
}
