import { renameSync, rmSync, writeFileSync } from 'node:fs';

/** Writes a file that only its owner can read. A reader sees the old content or the new, never a part. */
export function writePrivateFile(path: string, content: string, mode = 0o600): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
