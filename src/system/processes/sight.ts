// All that a system can tell of what has a shell's terminal: here, or from what `resources/shell/waiting.sh` printed.
import { posix } from 'node:path';
import type { System } from '../system';
import { type Foreground, foregroundProcess, parseStty, type TerminalMode, terminalMode } from './inspect';
import { linuxDescendants, LOCAL_PROC, readStat } from './linux';
import { type JobWait, jobWait, type Proc } from './waiting';

export interface Sight extends JobWait {
  foreground: Foreground | undefined;
  mode: TerminalMode | undefined;
}

export const UNSEEN: Sight = {
  wait: 'maybe',
  working: false,
  relays: false,
  foreground: undefined,
  mode: undefined,
};

export async function lookHere(system: System, shell: number, device: string | undefined): Promise<Sight> {
  const foreground = await foregroundProcess(system, shell);
  const job = system.os === 'linux' ? jobWait(LOCAL_PROC, foregroundJob(shell), device) : UNSEEN;
  // A program such as `script` is waiting for us only if what it runs is waiting for the terminal that it made.
  const inner = job.relays ? linuxDescendants(shell).find(leadsTerminal) : undefined;
  const innerDevice = inner && LOCAL_PROC.link(`/proc/${inner}/fd/0`);
  if (inner && innerDevice) return { ...(await lookHere(system, inner, innerDevice)), foreground };
  // Asking for the mode starts a process, so it is left out where the answer could not matter.
  const mode = job.wait !== 'no' && device ? await terminalMode(system, device) : undefined;
  return { ...job, foreground, mode };
}

/** Whether the job that a process leads is seen not to be waiting for the terminal. It takes no time, and needs Linux. */
export function hasStoppedWaiting(leader: number, device: string | undefined): boolean {
  if (!LOCAL_PROC.read('/proc/self/stat')) return false;
  const job = foregroundJob(leader);
  return !job.includes(leader) || jobWait(LOCAL_PROC, job, device).wait === 'no';
}

function leadsTerminal(pid: number): boolean {
  const stat = readStat(pid);
  return stat?.session === pid && stat.hasTerminal === true;
}

function foregroundJob(shell: number): number[] {
  const group = readStat(shell)?.foreground;
  return [shell, ...linuxDescendants(shell)].filter((pid) => readStat(pid)?.group === group);
}

export function parseSight(report: string, device: string): Sight {
  const field = (name: string): string | undefined => new RegExp(`^${name} (.*)$`, 'm').exec(report)?.[1];
  const files = new Map<string, string>();
  const folders = new Map<string, Set<string>>();
  for (const [, path = '', line] of report.matchAll(/^(\/proc\/[\w/]+):(.*)$/gm)) {
    files.set(path, files.has(path) ? `${files.get(path)}\n${line}` : `${line}`);
    for (let entry = path; entry !== '/proc'; entry = posix.dirname(entry)) {
      const folder = posix.dirname(entry);
      folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(posix.basename(entry)));
    }
  }
  const proc: Proc = {
    machine: field('machine') ?? '',
    list: (folder) => [...(folders.get(folder) ?? [])],
    read: (file) => files.get(file),
    link: (file) => files.get(file),
    memory: () => undefined,
  };
  const job = [...report.matchAll(/^process (\d+) (.*?)\t(.*?)\t?$/gm)].map(
    ([, pid, name = '', argv = '']) => ({
      pid: Number(pid),
      name,
      argv: argv.split('\t'),
    }),
  );
  return {
    ...jobWait(
      proc,
      job.map(({ pid }) => pid),
      device,
    ),
    foreground: job.find(({ pid }) => pid === Number(field('group'))) ?? job[0],
    mode: parseStty(field('mode') ?? ''),
  };
}
