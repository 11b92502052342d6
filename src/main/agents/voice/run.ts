// Runs a transcriber or a speech command to its end: with no shell, and within limits.
import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { RequestError } from '@shared/errors';
import { withoutDescriptors } from '@system/descriptors';
import { unless } from '@system/errors';
import type { System } from '@system/system';

/** Far more than anyone says in one recording. */
const OUTPUT_CHARS = 64_000;
/** Recognisers log a great deal, and the cause of a failure is at the end. */
const LOG_CHARS = 8000;
/** Enough of a complaint to act on. */
const COMPLAINT_CHARS = 300;
/** A daemon that the command started may hold its pipes open, so their end is awaited for only this long. */
const DRAIN_MS = 1000;

export interface Run {
  program: string;
  args: readonly string[];
  env: Record<string, string>;
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

function complaintIn(log: string): string | undefined {
  const lines = log.split(/[\r\n]+/).filter((line) => line.trim());
  const line = lines.findLast((each) => /error|fail|fatal/i.test(each)) ?? lines.at(-1);
  return line?.trim().replace(/\.$/, '').slice(0, COMPLAINT_CHARS);
}

/** Gives what it printed. A failure is a 409 that names the cause, and so is being stopped by `signal`. */
export function run(system: System, { program, args, env, input, timeoutMs, signal }: Run): Promise<string> {
  const failure = (cause: string): Error => new RequestError(409, `${basename(program)} ${cause}.`);
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(failure('was stopped'));
    // In a group of its own, so that a script's children end with it.
    const detached = system.os !== 'windows';
    const child = withoutDescriptors(['pipe', 'pipe', 'pipe'], (stdio) =>
      spawn(program, args, { env, stdio, cwd: system.home, detached, windowsHide: true }),
    );
    let output = '';
    let log = '';
    let cutShort: string | undefined;
    const end = (cause: string): void => {
      cutShort ??= cause;
      const { pid } = child;
      if (detached && pid) unless(['ESRCH', 'EPERM'], () => process.kill(-pid, 'SIGKILL'));
      else child.kill();
    };
    const stop = (): void => end('was stopped');
    signal?.addEventListener('abort', stop);
    let timer = setTimeout(() => end(`did not finish in ${timeoutMs / 1000} s`), timeoutMs);

    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
      if (output.length + chunk.length > OUTPUT_CHARS) end('printed too much');
      else output += chunk;
    });
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => (log = (log + chunk).slice(-LOG_CHARS)));
    // It need not read its input, and its exit code says whether it worked.
    child.stdin?.on('error', () => child.stdin?.destroy()).end(input);
    child.on('error', (error) => (cutShort ??= `could not start: ${error.message}`));
    child.on('exit', () => {
      clearTimeout(timer);
      const letGo = (): void => child.stdio.forEach((stream) => stream?.destroy());
      // The immediate lets a busy event loop read what is already in the pipes.
      timer = setTimeout(() => setImmediate(letGo), DRAIN_MS);
    });
    child.on('close', (code, killedBy) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
      if (code === 0 && !cutShort) return resolve(output);
      const ending = killedBy ? `it was ended by ${killedBy}` : `it ended with code ${code}`;
      return reject(failure(cutShort ?? `failed: ${complaintIn(log) ?? ending}`));
    });
  });
}
