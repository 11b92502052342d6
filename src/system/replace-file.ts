// Replaces a file that belongs to the person, and may be a link into their dotfiles.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';

/** Linux's own limit. It ends a loop of links. */
const MAX_LINKS = 40;

/** Undefined when the path is not a link, or is not there. */
function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch (error) {
    if (['EINVAL', 'ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? ''))
      return undefined;
    throw error;
  }
}

/** The path, then each that it links to in turn. The last may not exist. */
export function linkChain(path: string): string[] {
  const chain = [path];
  for (let last = path; chain.length <= MAX_LINKS; chain.push(last)) {
    const target = linkTarget(last);
    if (target === undefined) break;
    last = resolve(realpathSync(dirname(last)), target);
  }
  return chain;
}

/**
 * A reader, or the next start after a crash, sees the old content or the new. Links, the mode and the owner stay.
 * `lastCheck` runs just before the swap, and can throw to stop it.
 */
export function replaceFile(path: string, content: Uint8Array | string, lastCheck?: () => void): void {
  const target = linkChain(path).at(-1) ?? path;
  const existing = statSync(target, { throwIfNoEntry: false });
  // A rename would succeed even over a file that the person has made read-only.
  if (existing) accessSync(target, constants.W_OK);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flush: true });
    if (existing && process.getuid?.() === 0) chownSync(draft, existing.uid, existing.gid);
    if (existing) chmodSync(draft, existing.mode);
    lastCheck?.();
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
