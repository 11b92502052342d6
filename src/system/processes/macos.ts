// Processes on macOS, from `ps`. It separates columns with spaces only, so each that may hold spaces is asked
// for last, in a call of its own.
import type { System } from '../system';
import { MARKER_VARIABLE } from './marker';
import type { ProcessInfo } from './process-info';
import { Tree } from './tree';

export const PS = '/bin/ps';
const ENV = '/usr/bin/env';
/** Start times are stored and compared later, so they must follow neither the time zone nor the language. */
const IN_UTC = ['-i', 'TZ=UTC0', 'LC_CTYPE=en_US.UTF-8', PS];
const ROWS = [...IN_UTC, '-axww', '-o', 'pid=,ppid=,pgid=,state=,tty=,lstart=,comm='];
const COMMANDS = ['-axww', '-o', 'pid=,command='];
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+(\w+\s+\w+\s+\d+\s+[\d:]+\s+\d+)\s+(.*)$/;
const MARKER = new RegExp(` ${MARKER_VARIABLE}=(\\S+)`);

export async function listMacProcesses(system: System): Promise<ProcessInfo[]> {
  const [rows, commands, withEnvironments] = await Promise.all([
    system.run(ENV, ROWS),
    system.run(PS, COMMANDS),
    system.run(PS, ['-E', ...COMMANDS]),
  ]);
  const tree = new Tree(parsePs(rows, commands, withEnvironments));
  return tree.processes.map((info) =>
    info.hidden ? { ...info, marker: tree.ancestry(info).find(({ hidden }) => !hidden)?.marker } : info,
  );
}

/** The table at this very moment, without command lines or markers. */
export function snapshotMacProcesses(system: System): ProcessInfo[] {
  return parsePs(system.runNow(ENV, ROWS), '', '');
}

function parsePs(rows: string, commands: string, withEnvironments: string): ProcessInfo[] {
  const commandOf = byPid(commands);
  const withEnvironmentOf = byPid(withEnvironments);
  const parsed = rows.split('\n').flatMap((line) => {
    const [, pid, parent, group, state = '', tty = '', started = '', file = ''] = ROW.exec(line) ?? [];
    if (pid === undefined || state.startsWith('Z')) return [];
    return { pid: Number(pid), parent, group, leads: state.includes('s'), tty, started, file };
  });
  // `ps` prints no session ids, but a terminal belongs to one session, whose leader it flags.
  const leaderOf = new Map(
    parsed.filter((row) => row.leads && row.tty !== '??').map((row) => [row.tty, row.pid]),
  );
  return parsed.map(({ pid, parent, group, leads, tty, started, file }) => {
    const command = commandOf.get(pid);
    // The environment follows the arguments, where a mention of the variable is no marker.
    const environment =
      command === undefined ? '' : (withEnvironmentOf.get(pid)?.slice(command.length) ?? '');
    return {
      pid,
      parent: Number(parent),
      group: Number(group),
      session: leads ? pid : leaderOf.get(tty),
      name: nameOf(file),
      command: command ?? file,
      marker: MARKER.exec(environment)?.[1],
      hidden: environment.trim() === '',
      started: Date.parse(`${started} UTC`),
      hasTerminal: tty !== '??',
    };
  });
}

/** A login shell's name starts with a dash. */
export function nameOf(file: string): string {
  return file.trim().replace(/^.*\/|^-/, '');
}

function byPid(listing: string): Map<number, string> {
  return new Map([...listing.matchAll(/^ *(\d+) +(.*)$/gm)].map(([, pid, text = '']) => [Number(pid), text]));
}
