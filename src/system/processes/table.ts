// The system's process table.
import type { System } from '../system';
import { linuxDescendants, readStat } from './linux';
import { listLinuxProcesses } from './linux-table';
import { listMacProcesses, snapshotMacProcesses } from './macos';
import type { ProcessInfo } from './process-info';
import { Tree } from './tree';
import { listWindowsProcesses } from './windows';

/**
 * Every running process. Zombies are left out. A caller that shows no process turns `commands` off, since on Linux
 * reading them is most of the work.
 */
export function listProcesses(system: System, { commands = true } = {}): Promise<ProcessInfo[]> {
  if (system.os === 'linux') return listLinuxProcesses(commands);
  return system.os === 'macos' ? listMacProcesses(system) : listWindowsProcesses(system);
}

/**
 * For each process that is tied to one of the shells at this very moment, that shell's pid. Synchronous,
 * because a hang-up cuts those ties sooner than the table can be read. Windows remembers parents by itself.
 */
export function tiedToShells(system: System, shells: readonly number[]): Map<number, number> {
  if (system.os === 'windows' || shells.length === 0) return new Map();
  if (system.os === 'linux') {
    return new Map(shells.flatMap((shell) => linuxDescendants(shell).map((pid) => [pid, shell] as const)));
  }
  const tree = new Tree(snapshotMacProcesses(system));
  return new Map(
    shells.flatMap((shell) => {
      const session = tree.processes.filter((info) => info.session === shell);
      return [...tree.withDescendants(session)].map(({ pid }) => [pid, shell] as const);
    }),
  );
}

/** Cheap enough to ask in a loop. */
export function isRunning(system: System, { pid, started }: ProcessInfo): boolean {
  return system.os === 'linux' ? readStat(pid)?.started === started : system.signal(pid, 0);
}
