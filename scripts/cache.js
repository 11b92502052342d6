// Large downloads live outside the checkout, so that every clone shares them.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** @param {string} name @returns {string} */
export function cachePath(name) {
  const base = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');
  return join(base, 'tandem', name);
}

/** @param {string[]} args @returns {string | undefined} what it printed, or nothing if it failed */
export function micromamba(...args) {
  const result = spawnSync('micromamba', args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 64 * 1024 * 1024,
  });
  return result.status === 0 ? result.stdout : undefined;
}
