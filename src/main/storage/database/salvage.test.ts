import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { DeviceId, ShellId } from '@shared/ids';
import { RELEASES } from '@test/releases/kept';
import { pairDevice } from '@test/support/client';
import { overwritePage, pagesWith } from '@test/support/storage/damage';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { storedPast } from '../../terminal/output/checkpoint';
import { ShellLog } from '../../terminal/output/log';
import { openStore } from './store';

const shell = ShellId.parse('pane');
const OUTPUT = Array.from({ length: 80_000 }, (_, index) => `line ${index}\r\n`).join('');

function open(path: string) {
  const store = openStore(path);
  onTestFinished(() => store.database.close());
  return store;
}

/** A store with a log, and with devices enough for several pages. The first 100 have been revoked. */
function fill(path = join(scratchFolder(), 'tandem.db')) {
  const store = open(path);
  store.database.run(`INSERT INTO blocks (id, kind, cwd) VALUES (?, 'term', '/')`, shell);
  const log = new ShellLog(shell, store.logs);
  log.append(Buffer.from(OUTPUT));
  log.flush();
  const add = `INSERT INTO devices (id, name, token_sha256, grant_name, paired_ms, seen_ms) VALUES (?, ?, ?, 'view', ?, 0)`;
  for (let number = 0; number < 300; number++)
    store.database.run(
      add,
      `device-${number}`,
      `Phone é ${number}`.padEnd(99),
      `sum-${number}`,
      2 ** (number % 53),
    );
  for (let number = 0; number < 100; number++) store.devices.delete(DeviceId.parse(`device-${number}`));
  return { path, store, devices: store.devices.all() };
}

function filled() {
  const made = fill();
  made.store.database.close();
  return made;
}

function query(path: string, sql: string, ...parameters: unknown[]): any[] {
  const sqlite = new Sqlite(path);
  try {
    return sqlite
      .prepare(sql)
      .pluck()
      .all(...parameters);
  } finally {
    sqlite.close();
  }
}

const pagesOf = (path: string, table: string, kind: string): number[] =>
  query(path, 'SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path', table, kind);

function outputIn({ logs }: ReturnType<typeof open>): string {
  const log = new ShellLog(shell, logs);
  return log.read(log.start, log.end).toString();
}

test('a zeroed page of a log costs that output and nothing else, and the original is kept', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ title: 'Build' });
  const phone = await pairDevice(tandem.owner);
  await tandem.type(pane, 'seq -f n%g 20000\r');
  await tandem.shows(pane, /n20000\n\$$/);
  const { workspaces } = tandem.services.state();
  await tandem.stop();
  const path = join(tandem.dataFolder, 'tandem.db');
  overwritePage(path, pagesWith(path, '\nn7000\r')[0]!);
  const damaged = readFileSync(path);

  await tandem.start();
  expect(tandem.services.state().workspaces).toEqual(workspaces);
  expect(await phone.client.get('/agentmux/viewer/hello')).toMatchObject({ device_id: phone.id });
  expect((await tandem.owner.get('panes')).panes).toMatchObject([{ block_id: pane, title: 'Build' }]);
  const { log } = tandem.shell(pane).output;
  expect(log.read(log.start, log.end).toString()).toMatch(/n1\r[^]*\nn6000\r[^]*\nn20000\r/);
  const [notice] = tandem.services.notices.all;
  const [, kept] = /some output may be missing. The damaged file is kept at (.*)\.$/.exec(notice!.text)!;
  expect(readFileSync(kept!).equals(damaged)).toBe(true);
  await tandem.restart();
  expect(tandem.services.notices.all).toEqual([]);
});

test.each([
  ['the header', 'sqlite_schema', 'internal'],
  ['a page of the schema', 'sqlite_schema', 'leaf'],
  ["a table's root", 'devices', 'internal'],
  ["the logs' root", 'log_pages', 'internal'],
  ['the list of logs', 'logs', 'leaf'],
  ['an index', 'sqlite_autoindex_devices_1', 'leaf'],
])('losing %s loses no row, and brings back none that was deleted', (_, table, kind) => {
  const { path, devices } = filled();
  overwritePage(path, pagesOf(path, table, kind)[0]!, 0xa5);
  const store = open(path);
  expect(store.warning).toMatch(/has repaired it/);
  expect(store.devices.all()).toEqual(devices);
  expect(outputIn(store) === OUTPUT).toBe(true);
  expect(store.database.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});

test('a lost leaf costs only its own rows, and a log says where it has lost some', () => {
  const { path, devices } = filled();
  const [, leaf] = pagesOf(path, 'devices', 'leaf');
  const [rows] = query(path, 'SELECT ncell FROM dbstat WHERE pageno = ?', leaf);
  const [, logLeaf] = pagesOf(path, 'log_pages', 'leaf');
  overwritePage(path, leaf!);
  overwritePage(path, logLeaf!);
  const store = open(path);
  expect(store.warning).toContain('some output and devices may be missing');
  expect(store.devices.all()).toHaveLength(devices.length - rows);
  expect(storedPast(shell, store.logs, { rows: 2, cols: 2 }).output.toString()).toMatch(
    /^line 0\r[^]*some output was lost[^]*line 79999\r\n$/,
  );
});

test('what a crash left in the write-ahead log is salvaged too, even with no header', () => {
  const { path, store, devices } = fill();
  store.database.all('PRAGMA wal_checkpoint(TRUNCATE)');
  store.database.run(`UPDATE devices SET seen_ms = 1`);
  const crashed = join(scratchFolder(), 'tandem.db');
  for (const suffix of ['', '-wal']) copyFileSync(path + suffix, crashed + suffix);
  overwritePage(crashed, 1);
  const seen = open(crashed).database.all('SELECT seen_ms FROM devices');
  expect(seen).toEqual(devices.map(() => ({ seen_ms: 1 })));
});

test('a file that was cut short keeps what is before the cut', () => {
  const { path } = filled();
  truncateSync(path, statSync(path).size - 100_000);
  expect(outputIn(open(path))).toContain('line 1000\r');
});

test('a database of the released format is salvaged, and then brought up to date', () => {
  const path = join(scratchFolder(), 'tandem.db');
  copyFileSync(join(import.meta.dirname, '../../../../test/releases/kept/0.1.0/data/tandem.db'), path);
  const counts = ['blocks', 'commands', 'entries', 'log_pages'].map(
    (table) => `SELECT count(*) AS n FROM ${table}`,
  );
  const before = counts.map((sql) => [{ n: query(path, sql)[0] }]);
  overwritePage(path, 1);
  const { database } = open(path);
  expect(counts.map((sql) => database.all(sql))).toEqual(before);
});

test('panes and workspaces whose rows are lost are made again, with their output, conversation and place', async () => {
  const tandem = await startTandem({ settings: { 'agents.acp': { absent: ['no-such-agent'] } } });
  const [terminal, agent] = [
    await tandem.openPane(),
    await tandem.openPane({ view: 'agent', provider: 'absent' }),
  ];
  await tandem.type(terminal, 'echo $((6 * 7))\r');
  await tandem.shows(terminal, '42');
  await tandem.owner.patch(`panes/${agent}/conversation`, { draft: 'Half a thought' });
  const { tabs } = tandem.services.workspaces.active;
  await tandem.stop();
  const path = join(tandem.dataFolder, 'tandem.db');
  for (const page of ['blocks', 'workspaces'].flatMap((table) => pagesOf(path, table, 'leaf')))
    overwritePage(path, page);

  await tandem.start();
  expect(tandem.services.workspaces.all).toMatchObject([{ name: 'Recovered 1', tabs }]);
  await tandem.shows(terminal, /42\n[^]*restored ──\n\$$/);
  expect(await tandem.owner.get(`panes/${agent}/conversation`)).toMatchObject({ draft: 'Half a thought' });
  expect(tandem.services.panes.all.map(({ record }) => record.private)).toEqual([true, true]);
  expect(readdirSync(tandem.dataFolder)).not.toContain('tandem.db.salvaged');
});

test('a file of format 6 that has lost its page of panes keeps their output', () => {
  const path = join(scratchFolder(), 'tandem.db');
  copyFileSync(join(RELEASES, '0.1.0/data/tandem.db'), path);
  const outputs = `SELECT data FROM log_pages WHERE block_id IN (SELECT id FROM blocks WHERE kind = 'term') ORDER BY 1`;
  const before = query(path, outputs);
  overwritePage(path, query(path, `SELECT rootpage FROM sqlite_schema WHERE name = 'blocks'`)[0]);
  open(path).database.close();
  expect(before).toHaveLength(2);
  expect(query(path, outputs)).toEqual(expect.arrayContaining(before));
});
