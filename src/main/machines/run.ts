// Runs a connection's tool, with nobody at its terminal.
import { spawn } from 'node:child_process';
import { Readable, type Writable } from 'node:stream';
import { KIB, MIB } from '@shared/limits';
import { withoutDescriptors } from '@system/descriptors';
import type { Launch } from '../terminal/hooks/inject';

/** Time for a slow network or engine to answer. */
const TIMEOUT_MS = 20_000;
/** More than a list of containers. What is printed past it is dropped. */
const OUTPUT_CHARS = 4 * MIB;
/** Only the last lines of a complaint are shown. */
const ERRORS_CHARS = 4 * KIB;
/** A tool's own child, such as ssh's proxy, may hold its pipes open after it has exited. */
const DRAIN_MS = 1000;

export interface Ended {
  /** Null if it could not start, or was ended. */
  code: number | null;
  errors: string;
}

export interface Running {
  input: Writable;
  output: Readable;
  ended: Promise<Ended>;
  stop(): void;
}

export interface Ran extends Ended {
  output: string;
}

export interface RunOptions {
  input?: string | Readable;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export function lastWords({ errors }: Ended): string {
  return (errors.trim().split('\n').at(-1) ?? '').replaceAll(/\p{C}/gu, '').replace(/\.$/, '');
}

/** Unless `withTerminal`, it has a session of its own, and so no terminal to ask on or to be interrupted from. */
export function startTool({ file, args, env }: Launch, withTerminal = false): Running {
  const detached = !withTerminal && process.platform !== 'win32';
  const child = withoutDescriptors(['pipe', 'pipe', 'pipe'], (stdio) =>
    spawn(file, args, { env, stdio, cwd: '/', detached, windowsHide: !withTerminal }),
  );
  const { stdin: input, stdout: output, stderr } = child;
  if (!input || !output || !stderr) throw new Error(`${file} could not be started: too many files are open.`);
  let errors = '';
  stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-ERRORS_CHARS)));
  // One that has failed stops reading, and its own words say more than the broken pipe does.
  input.on('error', (error) => (errors ||= `${error.message}\n`));
  child.on('error', (error) => (errors = error.message));
  child.on('exit', () => setTimeout(() => stderr.destroy(), DRAIN_MS).unref());
  const ended = new Promise<Ended>((resolve) => child.on('close', (code) => resolve({ code, errors })));
  const stop = (): void => {
    for (const stream of [input, output, stderr]) stream.destroy();
    child.kill();
  };
  return { input, output, ended, stop };
}

export async function runToEnd(launch: Launch, options: RunOptions = {}): Promise<Ran> {
  const { input = '', timeoutMs = TIMEOUT_MS, signal } = options;
  if (signal?.aborted) return { code: null, errors: '', output: '' };
  const tool = startTool(launch);
  let output = '';
  let stopped = false;
  const stop = (): void => {
    stopped = true;
    tool.stop();
  };
  tool.output.setEncoding('utf8').on('data', (text: string) => {
    if (output.length < OUTPUT_CHARS) output += text;
  });
  const source = typeof input === 'string' ? Readable.from([input]) : input;
  source.on('error', stop).pipe(tool.input);
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener('abort', stop);
  const { code, errors } = await tool.ended;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  source.destroy();
  return { code: stopped ? null : code, errors, output };
}
