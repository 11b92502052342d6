// Keeps terminals out of programs started with `child_process`. node-pty opens them without close-on-exec and
// Node cannot set that flag, so on Linux such a child would hold every open terminal, and could read from it.
// Programs started on a PTY, and children on other systems, inherit none.
import type { IOType } from 'node:child_process';
import { closeSync, openSync, readdirSync, readlinkSync } from 'node:fs';
import { unless } from './errors';

export type Stdio = (IOType | 'ipc' | number)[];

/**
 * Calls `start`, which must spawn before it returns, with `stdio` extended so that the child finds `/dev/null`
 * in place of each terminal: `withoutTerminals(['pipe', 'pipe', 'pipe'], (stdio) => spawn(file, { stdio }))`.
 */
export function withoutTerminals<T>(stdio: Readonly<Stdio>, start: (stdio: Stdio) => T): T {
  const terminals = openTerminals();
  if (terminals.length === 0) return start([...stdio]);
  const nothing = openSync('/dev/null', 'r');
  try {
    const length = Math.max(stdio.length, ...terminals.map((descriptor) => descriptor + 1));
    return start(
      Array.from({ length }, (_, index) => stdio[index] ?? (terminals.includes(index) ? nothing : 'ignore')),
    );
  } finally {
    closeSync(nothing);
  }
}

function openTerminals(): number[] {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc/self/fd')
    .filter((name) => unless(['ENOENT'], () => readlinkSync(`/proc/self/fd/${name}`))?.endsWith('/ptmx'))
    .map(Number);
}
