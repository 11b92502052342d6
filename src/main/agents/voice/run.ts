// Runs a transcriber or a speech command to its end: with no shell, and within limits.
import { basename } from 'node:path';
import { RequestError } from '@shared/errors';
import { runProgram } from '@system/run';
import type { System } from '@system/system';

/** Far more than anyone says in one recording. */
const OUTPUT_BYTES = 64_000;
/** Enough of a complaint to act on. */
const COMPLAINT_CHARS = 300;

export interface VoiceRun {
  program: string;
  args: readonly string[];
  env: Record<string, string>;
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Recognisers log a great deal, and the cause of a failure is at the end. */
function complaintIn(log: string): string | undefined {
  const lines = log.split(/[\r\n]+/).filter((line) => line.trim());
  const line = lines.findLast((each) => /error|fail|fatal/i.test(each)) ?? lines.at(-1);
  return line?.trim().replace(/\.$/, '').slice(0, COMPLAINT_CHARS);
}

/** Gives what it printed. A failure is a 409 that names the cause, and so is being stopped by `signal`. */
export async function run(system: System, { program, args, env, ...options }: VoiceRun): Promise<string> {
  const failure = (cause: string): Error => new RequestError(409, `${basename(program)} ${cause}.`);
  // In a group of its own, so that a script's children end with it.
  const { code, output, errors, signal, startError, stopped } = await runProgram(
    { file: program, args, env, cwd: system.home, detached: true },
    { ...options, outputBytes: OUTPUT_BYTES, killGroup: true },
  );
  if (code === 0) return output;
  if (stopped === 'abort') throw failure('was stopped');
  if (stopped === 'timeout') throw failure(`did not finish in ${options.timeoutMs / 1000} s`);
  if (stopped === 'output') throw failure('printed too much');
  if (startError) throw failure(`could not start: ${startError.message}`);
  const ending = signal ? `it was ended by ${signal}` : `it ended with code ${code}`;
  throw failure(`failed: ${complaintIn(errors) ?? ending}`);
}
