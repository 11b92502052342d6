// Runs a connection's tool, with nobody at its terminal.
import { MIB } from '@shared/limits';
import { type Ended, type Ran, type Running, type RunOptions, runProgram, startProgram } from '@system/run';
import type { Launch } from '../terminal/hooks/inject';

/** Time for a slow network or engine to answer. */
const TIMEOUT_MS = 20_000;
/** More than a list of containers. */
const OUTPUT_BYTES = 4 * MIB;
/** A complaint is shown in a dialog, and one line can be endless. */
const COMPLAINT_CHARS = 4096;

export function lastWords({ errors }: Ended): string {
  const line = errors.slice(-COMPLAINT_CHARS).trim().split('\n').at(-1) ?? '';
  return line.replaceAll(/\p{C}/gu, '').replace(/\.$/, '');
}

/** It has a session of its own, and so no terminal to ask on or to be interrupted from. */
export function startTool(launch: Launch): Running {
  return startProgram({ ...launch, cwd: '/', detached: true });
}

export function runToEnd(launch: Launch, options: Partial<RunOptions> = {}): Promise<Ran> {
  const { input = '', timeoutMs = TIMEOUT_MS, signal } = options;
  return runProgram(
    { ...launch, cwd: '/', detached: true },
    { input, timeoutMs, signal, outputBytes: OUTPUT_BYTES, dropExcess: true },
  );
}
