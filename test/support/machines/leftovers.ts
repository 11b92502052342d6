// Durable shells outlive a test's instance by design, so the test ends them. It imports only Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const REMOTE_DURABLES = '.local/state/tandem/durable';

/** The folder of each durable shell under `durables`. */
export function foldersIn(durables: string): string[] {
  return existsSync(durables) ? readdirSync(durables).map((name) => join(durables, name)) : [];
}

export function endDurables(durables: string): void {
  for (const folder of foldersIn(durables)) spawnSync('sh', [join(folder, 'keeper'), 'end']);
}
