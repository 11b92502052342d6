import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '@test/support/system/scratch';
import { MIGRATIONS } from './migrations';
import { openStore } from './store';

function open(path = join(scratchFolder(), 'tandem.db')) {
  const store = openStore(path);
  onTestFinished(() => store.database.close());
  return { ...store, path };
}

test('a new database uses WAL and has had every migration', () => {
  const { database, warning } = open();
  expect(warning).toBeUndefined();
  expect(database.all('PRAGMA journal_mode')).toEqual([{ journal_mode: 'wal' }]);
  expect(database.all('PRAGMA user_version')).toEqual([{ user_version: MIGRATIONS.length }]);
});

test('the schema refuses a shared shell with no pane, and a second one for a pane', () => {
  const { database } = open();
  const add = (id: string, kind: string, parent: string | null) =>
    database.run(`INSERT INTO blocks (id, kind, parent_id, cwd) VALUES (?, ?, ?, '/')`, id, kind, parent);
  expect(() => add('first', 'shared_shell', 'pane')).toThrow(/FOREIGN KEY/);
  add('pane', 'term', null);
  add('first', 'shared_shell', 'pane');
  expect(() => add('second', 'shared_shell', 'pane')).toThrow(/UNIQUE/);
});

test('a damaged database is set aside whole, with a warning', () => {
  const folder = scratchFolder();
  const damaged = 'not a database '.repeat(100);
  writeFileSync(join(folder, 'tandem.db'), damaged);
  const { warning } = open(join(folder, 'tandem.db'));
  const aside = join(
    folder,
    readdirSync(folder).find((name) => /damaged.*Z$/.test(name))!,
  );
  expect(warning).toContain(aside);
  expect(readFileSync(aside, 'utf8')).toBe(damaged);
});

test('a change that cannot be written waits, and is written once it can be', async () => {
  const { database, markers, path } = open();
  const troubles: unknown[] = [];
  database.trouble.on((cause) => troubles.push(cause));
  const other = new Sqlite(path).exec('BEGIN IMMEDIATE');
  markers.add('waiting', 'local');
  expect(markers.all()).toEqual([]);
  other.close();
  await expect.poll(() => markers.all()).toEqual([{ marker: 'waiting', connection: 'local' }]);
  expect(troubles).toEqual([{ cause: expect.stringContaining('locked'), passing: true }, undefined]);
});

test('changes that are made together are written at the end, even if the work throws', () => {
  const { database, markers } = open();
  const work = () => {
    markers.add('first', 'local');
    expect(markers.all()).toEqual([]);
    markers.add('second', 'local');
    throw new Error('Interrupted');
  };
  expect(() => database.together(work)).toThrow('Interrupted');
  expect(markers.all()).toHaveLength(2);
});
