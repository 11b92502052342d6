import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Takes a clean-up. The default is `onTestFinished`, and a story has its own, which outlasts each of its tests. */
export type Later = (cleanUp: () => void | Promise<void>) => void;

/** An empty folder that is removed after the test. */
export function scratchFolder(later: Later = onTestFinished): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tandem-')));
  later(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
