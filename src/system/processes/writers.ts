// Finds, on Linux, what other than a shell can print to its terminal: jobs, and what commands have left behind.
import { openSync, readSync } from 'node:fs';
import { unlessRefused } from '../errors';
import { LOCAL_PROC, readStat } from './linux';

/** Kept open, because opening it for every command would be a twentieth of a short command's time. */
let loadFile: number | undefined;
const load = Buffer.alloc(128);

function newestPid(): string | undefined {
  const length = unlessRefused(() =>
    readSync((loadFile ??= openSync('/proc/loadavg', 'r')), load, { position: 0 }),
  );
  return /[1-9]\d*(?=\n)/.exec(load.toString('latin1', 0, length ?? 0))?.[0];
}

export class TerminalWriters {
  /** Processes that were found to have no hold on the terminal. They are not looked at again. */
  #others = new Set<string>();
  /** The system's newest pid when nothing was last found. Until that changes, there is nothing new to look at. */
  #clearAt: string | undefined;

  /** Their pids, without those that are stopped. Call it while the shell is at its prompt. */
  find(shell: number, device: string): number[] {
    const newest = newestPid();
    if (newest && newest === this.#clearAt) return [];
    const others = new Set<string>();
    const pids = LOCAL_PROC.list('/proc').filter((name) => /^\d+$/.test(name) && name !== String(shell));
    const found: number[] = [];
    for (const pid of pids) {
      if (this.#others.has(pid) || !canPrint(Number(pid), shell, device)) others.add(pid);
      else if (!/\) [Tt] [^)]*$/.test(LOCAL_PROC.read(`/proc/${pid}/stat`) ?? '')) found.push(Number(pid));
    }
    this.#others = others;
    this.#clearAt = others.size === pids.length ? newest : undefined;
    return found;
  }
}

function canPrint(pid: number, shell: number, device: string): boolean {
  const output = LOCAL_PROC.link(`/proc/${pid}/fd/1`);
  // The descriptors of a program with other rights are hidden.
  if (output === undefined) return readStat(pid)?.session === shell;
  if (output === device) return true;
  // A prompt's helpers are forks of the shell that print to a pipe.
  return LOCAL_PROC.link(`/proc/${pid}/fd/2`) === device && readStat(pid)?.name !== readStat(shell)?.name;
}
