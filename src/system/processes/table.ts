// The system's process table.
import type { Host } from '../system';
import { linuxDescendants, listLinuxProcesses, readStat } from './linux';
import { listMacProcesses, snapshotMacProcesses } from './macos';
import type { ProcessInfo } from './process-info';
import { Tree } from './tree';
import { listWindowsProcesses } from './windows';

export type { ProcessInfo } from './process-info';

/** Every running process. Zombies are left out. */
export function listProcesses(host: Host): Promise<ProcessInfo[]> {
  if (host.os === 'linux') return listLinuxProcesses();
  return host.os === 'macos' ? listMacProcesses(host) : listWindowsProcesses(host);
}

/**
 * For each process that is tied to one of the shells at this very moment, that shell's pid. Synchronous,
 * because a hang-up cuts those ties sooner than the table can be read. Windows remembers parents by itself.
 */
export function tiedToShells(host: Host, shells: readonly number[]): Map<number, number> {
  if (host.os === 'windows' || shells.length === 0) return new Map();
  if (host.os === 'linux') {
    return new Map(shells.flatMap((shell) => linuxDescendants(shell).map((pid) => [pid, shell] as const)));
  }
  const tree = new Tree(snapshotMacProcesses(host));
  return new Map(
    shells.flatMap((shell) => {
      const session = tree.processes.filter((info) => info.session === shell);
      return [...tree.withDescendants(session)].map(({ pid }) => [pid, shell] as const);
    }),
  );
}

/** Cheap enough to ask in a loop. */
export function isRunning(host: Host, { pid, started }: ProcessInfo): boolean {
  return host.os === 'linux' ? readStat(pid)?.started === started : host.signal(pid, 0);
}
