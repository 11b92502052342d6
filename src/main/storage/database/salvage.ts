// Replaces a damaged database with one that has all that could still be read. The original is kept beside it.
import { closeSync, constants, copyFileSync, existsSync, openSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { renameWhenFree } from '@system/rename';
import { migrate } from './migrate';
import { PageFile } from './page-file';
import { mend } from './salvage-mend';
import { copyRows } from './salvage-rows';

/** What a person calls the contents of each table. They would not notice the loss of the others. */
const CONTENTS = {
  workspaces: ['workspaces', 'tabs'],
  panes: ['blocks'],
  output: ['logs', 'log_pages', 'checkpoints'],
  history: ['commands', 'command_texts'],
  conversations: ['conversations', 'entries', 'subagents'],
  devices: ['devices'],
  "agents' permissions": ['instance', 'consents'],
  'tool instances': ['tool_instances'],
  "extensions' switches": ['extensions'],
};

/** The damaged databases that were set aside in a data folder, and their write-ahead logs. */
export function damagedCopies(dataFolder: string): string[] {
  return readdirSync(dataFolder)
    .filter((name) => /\.db\.damaged-.*Z(-wal)?$/.test(name))
    .toSorted();
}

function removeAll(path: string, suffixes: readonly string[]): void {
  for (const suffix of suffixes) rmSync(path + suffix, { force: true });
}

/** Gives the tables that may have lost rows. */
function rebuild(from: string, to: string): Set<string> {
  const descriptor = openSync(from, 'r');
  try {
    const sqlite = new Sqlite(to);
    try {
      sqlite.pragma('foreign_keys = OFF');
      sqlite.pragma('secure_delete = ON');
      const damaged = copyRows(new PageFile(descriptor), sqlite);
      migrate(sqlite);
      mend(sqlite, damaged, join(dirname(from), 'unknown-folder'));
      return damaged;
    } finally {
      sqlite.close();
    }
  } finally {
    closeSync(descriptor);
  }
}

function describe(damaged: ReadonlySet<string>): string {
  const lost = Object.entries(CONTENTS).filter(([, tables]) => tables.some((table) => damaged.has(table)));
  if (lost.length === Object.keys(CONTENTS).length) return 'Little or none of it could be saved';
  if (lost.length === 0) return 'Tandem has repaired it';
  const names = new Intl.ListFormat('en-GB').format(lost.map(([name]) => name));
  return `Tandem has repaired it, but some ${names} may be missing`;
}

/**
 * Closes `damaged`, the open connection to `path`, and gives what the person must be told. The file is replaced in
 * one step at the end, so a crash or a full disk on the way leaves it for the next start.
 */
export function salvage(path: string, damaged: Sqlite.Database): string {
  const kept = `${path}.damaged-${new Date().toISOString().replaceAll(':', '-')}`;
  const draft = `${path}.salvaged`;
  try {
    for (const suffix of ['', '-wal'])
      if (existsSync(path + suffix)) copyFileSync(path + suffix, kept + suffix, constants.COPYFILE_FICLONE);
    // Closing moves the write-ahead log's pages into the file, where they can be read.
    damaged.close();
    removeAll(draft, ['', '-journal']);
    const outcome = describe(rebuild(path, draft));
    removeAll(path, ['-wal', '-shm']);
    renameWhenFree(draft, path);
    return `The database was damaged. ${outcome}. The damaged file is kept at ${kept}.`;
  } catch (error) {
    removeAll(kept, ['', '-wal']);
    removeAll(draft, ['', '-journal']);
    throw error;
  }
}
