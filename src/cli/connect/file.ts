// Reads and replaces an agent's config, which may be a link into the person's dotfiles.
import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Unreadable } from './format';

/** With its byte-order mark, if it has one. Empty when there is no such file. */
export function readConfig(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return '';
  if (!stats.isFile()) throw new Unreadable('it is not a regular file');
  const bytes = readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Unreadable('it is not saved as UTF-8');
  return bytes.toString();
}

/** Unlike `realpath`, this follows a link to a file that is not there yet. */
function targetOf(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** Writes whole or not at all, and only if the file still holds `old`: a running agent saves to it too. */
export function replaceConfig(path: string, old: string, text: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  const target = targetOf(path);
  // A rename would succeed even over a file that the person has made read-only.
  if (existing) accessSync(target, constants.W_OK);
  else mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (existing && process.getuid?.() === 0) chownSync(draft, existing.uid, existing.gid);
    if (existing) chmodSync(draft, existing.mode);
    if (readConfig(path) !== old) throw new Error('another program has just changed it, so try again');
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
