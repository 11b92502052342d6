// Running the migrations is half the cost of a first start, so each worker does that once, and its tests get copies.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { once } from 'es-toolkit';
import { openDatabase } from '../../src/main/storage/database/open';

const emptyDatabase = once((): Buffer => {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-'));
  openDatabase(join(folder, 'tandem.db')).sqlite.close();
  const bytes = readFileSync(join(folder, 'tandem.db'));
  rmSync(folder, { recursive: true });
  return bytes;
});

/** Does nothing if the folder has a database. With `welcomed`, the introduction counts as dismissed. */
export function seedDatabase(dataFolder: string, { welcomed = false } = {}): void {
  const path = join(dataFolder, 'tandem.db');
  if (existsSync(path)) return;
  writeFileSync(path, emptyDatabase(), { mode: 0o600 });
  if (!welcomed) return;
  const sqlite = new Sqlite(path);
  sqlite
    .prepare(`INSERT INTO instance VALUES (1, ?, 0, 0, NULL, 1, 0, NULL, NULL, ?)`)
    .run(
      randomBytes(32).toString('hex'),
      JSON.stringify([{ width: 1200, height: 780, maximized: false, place: '' }]),
    );
  sqlite.close();
}
