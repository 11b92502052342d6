// Processes and descriptors as Linux reports them, so that the app is not asked about itself.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** /proc counts processor time in hundredths of a second. */
const TICK_MS = 10;

export interface Process {
  pid: number;
  parent: number;
  name: string;
  /** With that of the children it has waited for. */
  cpuMs: number;
}

/** Empty for what has gone meanwhile, or is another user's. */
function ifThere(read: () => string): string {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES'].includes((error as NodeJS.ErrnoException).code!)) return '';
    throw error;
  }
}

const procFile = (pid: number | string, name: string) =>
  ifThere(() => readFileSync(`/proc/${pid}/${name}`, 'latin1'));

/** Zombies are left out: they hold nothing, and wait only for whoever adopted them. */
export function processes(): Process[] {
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => {
      const [, name, rest] = /\((.*)\) ([^Z] .*)/s.exec(procFile(pid, 'stat')) ?? [];
      if (!name || !rest) return [];
      const fields = rest.split(' ').map(Number);
      const ticks = fields.slice(11, 15).reduce((sum, count) => sum + count);
      return [{ pid: Number(pid), parent: fields[1]!, name, cpuMs: ticks * TICK_MS }];
    });
}

/** A process and its descendants. */
export function family(root: number, all = processes()): Process[] {
  const children = all.filter(({ parent }) => parent === root);
  return [...all.filter(({ pid }) => pid === root), ...children.flatMap(({ pid }) => family(pid, all))];
}

/** Those started with this variable, however far they have detached. */
export function startedWith(name: string, value: string): Process[] {
  return processes().filter(({ pid }) => procFile(pid, 'environ').split('\0').includes(`${name}=${value}`));
}

/** Ends those started with this variable, whose value must be one of the soak's own folders. */
export function killAll(name: string, value: string): void {
  for (const { pid } of startedWith(name, value)) ifThere(() => String(process.kill(pid, 'SIGKILL')));
}

/** What each open descriptor leads to. */
export function descriptors(pid: number): string[] {
  return readdirSync(`/proc/${pid}/fd`)
    .map((fd) => ifThere(() => readlinkSync(`/proc/${pid}/fd/${fd}`)))
    .filter(Boolean);
}

/** A descriptor's target, with a socket's line from the kernel's tables. */
export function explained(target: string): string {
  const inode = /^socket:\[(\d+)\]$/.exec(target)?.[1];
  const lines = inode ? ['tcp', 'tcp6', 'unix'].flatMap((table) => procFile('net', table).split('\n')) : [];
  return `${target} ${lines.find((line) => line.split(/\s+/).includes(inode!)) ?? ''}`.replaceAll(
    /\s+/g,
    ' ',
  );
}

/** Leaves out mapped files, which the kernel takes back when it likes. */
export function anonymousBytes(pid: number): number {
  return Number(/RssAnon:\s*(\d+)/.exec(procFile(pid, 'status'))![1]) * 1024;
}
