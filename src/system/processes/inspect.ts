// What the system can tell about a running shell. Each answer is a hint, and undefined where it is not known.
import { tolerate } from '../errors';
import { findProgram } from '../programs';
import type { System } from '../system';
import { readArgv, readDirectory, readStat } from './linux';
import { listLinuxProcesses } from './linux-table';
import { nameOf, PS } from './macos';

export interface Foreground {
  pid: number;
  name: string;
  argv: string[];
}

export interface TerminalMode {
  echo: boolean;
  canonical: boolean;
}

/** `ps`, `lsof` and `stty` exit with 1 when the process or terminal has gone. */
const NO_ANSWER = [1, 'ENOENT'];
/** macOS's own `stty` comes first: a GNU one on the PATH takes other flags. */
const SYSTEM_PATH = '/bin:/usr/bin';

export async function currentDirectory(system: System, pid: number): Promise<string | undefined> {
  if (system.os === 'windows') return undefined;
  const path = system.os === 'linux' ? await readDirectory(pid) : await macDirectory(system, pid);
  // Linux names a removed directory with " (deleted)" after it.
  return path !== undefined && system.isDirectory(path) ? path : undefined;
}

/** The leader of the foreground group on the shell's terminal: the shell itself at a prompt. */
export async function foregroundProcess(system: System, pid: number): Promise<Foreground | undefined> {
  if (system.os === 'windows') return undefined;
  return system.os === 'linux' ? linuxForeground(pid) : macForeground(system, pid);
}

export async function terminalMode(system: System, device: string): Promise<TerminalMode | undefined> {
  if (system.os === 'windows') return undefined;
  const stty = findProgram(system, 'stty', { PATH: SYSTEM_PATH }, '/') ?? 'stty';
  return parseStty(await ask(system, stty, [system.os === 'macos' ? '-f' : '-F', device, '-a']));
}

export function parseStty(output: string): TerminalMode | undefined {
  const words = new Set(output.split(/[\s;]+/));
  if (!words.has('icanon') && !words.has('-icanon')) return undefined;
  return { echo: words.has('echo'), canonical: words.has('icanon') };
}

async function linuxForeground(shell: number): Promise<Foreground | undefined> {
  const group = readStat(shell)?.foreground;
  if (group === undefined || group <= 0) return undefined;
  // In `cat file | less` the leader is long gone, and the next in the pipeline stands for the group.
  const leader = readStat(group) ?? (await listLinuxProcesses(false)).find((info) => info.group === group);
  return leader && { pid: leader.pid, name: leader.name, argv: await readArgv(leader.pid) };
}

/** `ps` joins arguments with spaces, so one that holds a space comes back as several. */
async function macForeground(system: System, shell: number): Promise<Foreground | undefined> {
  const group = Number(await ask(system, PS, ['-o', 'tpgid=', '-p', String(shell)]));
  if (!(group > 0)) return undefined;
  const listing = await ask(system, PS, ['-ww', '-o', 'pid=,state=,comm=', '-g', String(group)]);
  const members = [...listing.matchAll(/^ *(\d+) +[^Z\s]\S* +(.*)$/gm)];
  const [, pid, file] = members.find((member) => Number(member[1]) === group) ?? members[0] ?? [];
  if (pid === undefined || file === undefined) return undefined;
  const command = await ask(system, PS, ['-ww', '-o', 'command=', '-p', pid]);
  return { pid: Number(pid), name: nameOf(file), argv: command.match(/\S+/g) ?? [] };
}

async function macDirectory(system: System, pid: number): Promise<string | undefined> {
  const fields = await ask(system, '/usr/sbin/lsof', ['-a', '-d', 'cwd', '-p', String(pid), '-Fn']);
  return /^n(\/.*)$/m.exec(fields)?.[1];
}

async function ask(system: System, file: string, args: readonly string[]): Promise<string> {
  return (await system.run(file, args).catch(tolerate(NO_ANSWER))) ?? '';
}
