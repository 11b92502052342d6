// Processes on Linux, from /proc.
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { machine } from 'node:os';
import { tolerate, unless } from '../errors';
import { MARKER_VARIABLE } from './marker';
import { readProcFile } from './proc-file';
import type { ProcessInfo } from './process-info';
import type { Proc } from './waiting';

export interface Stat extends Omit<ProcessInfo, 'command' | 'marker'> {
  /** The foreground group of its terminal, or -1. */
  foreground: number;
  /** False for a kernel thread or a zombie. */
  isProgram: boolean;
  /** Where its environment is in its memory, which changes whenever it becomes another program. */
  environmentAt: string;
  /** It is in the middle of becoming another program, and shows no environment yet. */
  isLoading: boolean;
}

/** Caps the time for which `linuxDescendants` blocks. The table finds any beyond it by session or marker. */
const SNAPSHOT_PROCESSES = 500;
/** The process has ended, or is another user's, or this kernel does not show that much. */
const OUT_OF_REACH = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'ENOSYS', 'EIO', 'EINVAL'];
const MARKER = new RegExp(`(?:^|\0)${MARKER_VARIABLE}=([^\0]*)`);
const KERNEL_THREAD_FLAG = 0x0020_0000;
const EXITING_FLAG = 0x4;

export const LOCAL_PROC: Proc = {
  machine: machine(),
  list: (folder) => unless(OUT_OF_REACH, () => readdirSync(folder)) ?? [],
  read: (file) => unless(OUT_OF_REACH, () => readFileSync(file, 'utf8')),
  link: (file) => unless(OUT_OF_REACH, () => readlinkSync(file)),
  memory: (pid, address, bytes) =>
    unless(OUT_OF_REACH, () => {
      const [file, buffer] = [openSync(`/proc/${pid}/mem`, 'r'), Buffer.alloc(bytes)];
      try {
        return readSync(file, buffer, 0, bytes, address) === bytes ? buffer : undefined;
      } finally {
        closeSync(file);
      }
    }),
};

export function parseStat(text: string): Stat | undefined {
  // The name may itself hold spaces and brackets.
  const [, pid, name, state, rest] = /^(\d+) \((.*)\) (\S) (.*)$/s.exec(text) ?? [];
  if (name === undefined || rest === undefined) return undefined;
  const fields = rest.split(' ');
  /** Numbered as in proc(5). */
  const field = (number: number): number => Number(fields[number - 4]);
  // A zombie's other threads may still be running, with its files and ports open.
  const ended = (state === 'Z' || state === 'X') && field(20) <= 1;
  return {
    pid: Number(pid),
    name,
    parent: field(4),
    group: field(5),
    session: field(6),
    hasTerminal: field(7) !== 0,
    foreground: field(8),
    isProgram: !ended && (field(9) & KERNEL_THREAD_FLAG) === 0,
    started: field(22),
    ignoresHangup: field(33) % 2 === 1,
    environmentAt: `${field(50)}-${field(51)}`,
    isLoading: field(26) === 0 && (field(9) & EXITING_FLAG) === 0,
  };
}

export function parseMarker(environ: string): string | undefined {
  return MARKER.exec(environ)?.[1];
}

/** A program that sets its own title pads what is left with NULs. */
export function parseArgv(cmdline: string): string[] {
  const argv = cmdline.split('\0');
  while (argv.at(-1) === '') argv.pop();
  return argv;
}

/** Undefined when no such program is running. */
export function readStat(pid: number): Stat | undefined {
  const stat = parseStat(LOCAL_PROC.read(`/proc/${pid}/stat`) ?? '');
  return stat?.isProgram ? stat : undefined;
}

export async function readArgv(pid: number): Promise<string[]> {
  return parseArgv(await readMemory(pid, 'cmdline'));
}

export async function readMarker(pid: number): Promise<string | undefined> {
  return parseMarker(await readMemory(pid, 'environ'));
}

export function readDirectory(pid: number): Promise<string | undefined> {
  return readlink(`/proc/${pid}/cwd`).catch(tolerate(OUT_OF_REACH));
}

export function childrenOf(pid: number): number[] {
  return LOCAL_PROC.list(`/proc/${pid}/task`).flatMap(
    (thread) => LOCAL_PROC.read(`/proc/${pid}/task/${thread}/children`)?.match(/\d+/g)?.map(Number) ?? [],
  );
}

/** Empty on a kernel built without the `children` files. */
export function linuxDescendants(root: number): number[] {
  const found = [root];
  for (const pid of found) {
    if (found.length > SNAPSHOT_PROCESSES) break;
    found.push(...childrenOf(pid));
  }
  return found.slice(1);
}

/** These files wait for a lock on the process's memory, so they are never read on the event loop. */
async function readMemory(pid: number, file: 'cmdline' | 'environ'): Promise<string> {
  return (await readProcFile(`/proc/${pid}/${file}`).catch(tolerate(OUT_OF_REACH))) ?? '';
}
