// Replaces a file by renaming a draft over it, so that a reader sees the old content or the new, never a part.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unless } from './errors';
import { renameWhenFree } from './rename';

/** Linux's own limit. It ends a loop of links. */
const MAX_LINKS = 40;

interface Options {
  /** By default only its owner can read it. */
  mode?: number;
  /** Waits for the disk, so that the content also survives a power cut. */
  flush?: boolean;
  /** Runs just before the swap, and can throw to stop it. */
  beforeSwap?: (draft: string) => void;
}

/** A link at `path` is replaced, not followed. */
export function replaceFile(
  path: string,
  content: Uint8Array | string,
  { mode = 0o600, flush = false, beforeSwap }: Options = {},
): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode, flush });
    beforeSwap?.(draft);
    renameWhenFree(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The path, then each that it links to in turn. The last may not exist. */
export function linkChain(path: string): string[] {
  const chain = [path];
  for (let last = path; chain.length <= MAX_LINKS; chain.push(last)) {
    const target = unless(['EINVAL', 'ENOENT', 'ENOTDIR'], () => readlinkSync(last));
    if (target === undefined) break;
    last = resolve(realpathSync(dirname(last)), target);
  }
  return chain;
}

/**
 * For a file that belongs to the person, and may be a link into their dotfiles. Links, the mode and the owner stay.
 * `lastCheck` runs just before the swap, and can throw to stop it.
 */
export function replaceUserFile(path: string, content: Uint8Array | string, lastCheck?: () => void): void {
  const target = linkChain(path).at(-1) ?? path;
  const existing = statSync(target, { throwIfNoEntry: false });
  // A rename would succeed even over a file that the person has made read-only.
  if (existing) accessSync(target, constants.W_OK);
  const beforeSwap = (draft: string): void => {
    if (existing && process.getuid?.() === 0) chownSync(draft, existing.uid, existing.gid);
    if (existing) chmodSync(draft, existing.mode);
    lastCheck?.();
  };
  replaceFile(target, content, { flush: true, beforeSwap });
}
