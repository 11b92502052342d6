// Keeps Tandem's descriptors out of programs started with `child_process`. node-pty and Chromium open theirs without
// close-on-exec and Node cannot set that flag. So on Linux such a child could read from every open terminal, and
// Chromium would wait for ever on a process whose pipe the child still held. Programs started on a PTY, and children
// on other systems, inherit none.
import type { IOType } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { unless } from './errors';

export type Stdio = (IOType | 'ipc' | number | Writable)[];

const CLOSE_ON_EXEC = 0o2000000;
/** Chromium's threads go on opening descriptors meanwhile, and get the lowest free numbers, as the child's pipes do. */
const NEXT_NUMBERS = 16;

/**
 * Calls `start`, which must spawn before it returns, with `stdio` extended so that the child finds `/dev/null`
 * in place of each descriptor that it would inherit.
 */
export function withoutDescriptors<T>(stdio: Readonly<Stdio>, start: (stdio: Stdio) => T): T {
  const hidden = inheritable();
  if (hidden.size === 0) return start([...stdio]);
  const nothing = openSync('/dev/null', 'r');
  try {
    const length = Math.max(stdio.length, Math.max(...hidden) + 1);
    return start(
      Array.from({ length }, (_, index) => stdio[index] ?? (hidden.has(index) ? nothing : 'ignore')),
    );
  } finally {
    closeSync(nothing);
  }
}

function inheritable(): Set<number> {
  if (process.platform !== 'linux') return new Set();
  const open = new Map(
    readdirSync('/proc/self/fd').flatMap((name) => {
      const info = unless(['ENOENT'], () => readFileSync(`/proc/self/fdinfo/${name}`, 'utf8'));
      return info ? [[Number(name), parseInt(/flags:\s*(\d+)/.exec(info)?.[1] ?? '0', 8)] as const] : [];
    }),
  );
  const found = new Set(
    [...open].flatMap(([number, flags]) => (number > 2 && !(flags & CLOSE_ON_EXEC) ? number : [])),
  );
  const wanted = found.size + (process.env.ELECTRON_RUN_AS_NODE ? 0 : NEXT_NUMBERS);
  for (let number = 3; found.size < wanted; number++) if (!open.has(number)) found.add(number);
  return found;
}
