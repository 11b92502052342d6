import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import type { ShellId } from '@shared/ids';
import { RELEASES } from '@test/releases/kept';
import { scratchFolder } from '@test/support/system/scratch';
import { openStore } from './store';

test('format 6 keeps every log, screen, command, entry and offer, and loses only what it had deleted', async () => {
  const path = join(scratchFolder(), 'tandem.db');
  copyFileSync(join(RELEASES, '0.1.0/data/tandem.db'), path);
  const old = new Sqlite(path);
  const add = old.prepare(
    `INSERT INTO commands VALUES (?, 'shell', 'pane', 'née', ?, 1, 'device', '/"a"', 3, 4, 5, 'Phone')`,
  );
  for (let id = 30; id < 100; id++) add.run(id, `echo "${id}"\n\\ \0 日本 😀`);
  old.exec(`UPDATE blocks SET command = '["top"]', running = 'make', offer = 'make test';
    INSERT INTO entries VALUES ('pane', 0, 99, 'tool', 0, NULL, 'ls', '{"tool":{"shared":true}}');
    INSERT INTO markers VALUES ('${'deleted '.repeat(2000)}', 'local'); DELETE FROM markers`);
  const all = (sql: string) => old.prepare<[], any>(sql).all();
  const pages = all('SELECT * FROM log_pages');
  const screens = all('SELECT block_id, log_offset AS offset, rows, cols, snapshot FROM checkpoints');
  const commands = all('SELECT * FROM commands ORDER BY id DESC');
  const entries = all('SELECT * FROM entries');
  old.close();
  expect([pages.length > 0, screens.length > 0, readFileSync(path).includes('deleted')]).not.toContain(false);

  const { database, warning, logs, history, blocks } = openStore(path);
  onTestFinished(() => database.close());
  expect(warning).toBeUndefined();
  for (const { block_id, page, data } of pages) expect(logs.page(block_id as ShellId, page)).toEqual(data);
  for (const { block_id, ...screen } of screens) expect(logs.checkpoint(block_id)).toEqual(screen);
  expect(await history.search({ query: '', failed: false, limit: 500 })).toEqual(
    commands.map(({ actor, truncated, ...rest }) => ({
      ...rest,
      by: actor,
      truncated: truncated === 1,
      masked: false,
    })),
  );
  expect(database.all('SELECT * FROM entries')).toMatchObject(entries);
  expect(database.all('SELECT id FROM entries WHERE length(padding) > 0')).toEqual([{ id: 99 }]);
  expect(blocks.panes()[0]).toMatchObject({ command: ['top'], running: 'make', offer: 'make test' });
  expect(database.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  expect(database.all('PRAGMA auto_vacuum')).toEqual([{ auto_vacuum: 1 }]);
  for (const file of [path, `${path}-wal`]) expect(readFileSync(file).includes('deleted')).toBe(false);
});

test("a format 6 drawer counts as having run on its pane's host", () => {
  const path = join(scratchFolder(), 'tandem.db');
  copyFileSync(join(RELEASES, '0.1.0/data/tandem.db'), path);
  const old = new Sqlite(path);
  const pane = old.prepare<[], any>(`SELECT parent_id FROM blocks WHERE kind = 'shared_shell'`).pluck().get();
  old.prepare(`UPDATE blocks SET connection = 'ssh:box' WHERE id = ?`).run(pane);
  old.close();
  const { database, blocks } = openStore(path);
  onTestFinished(() => database.close());
  expect(blocks.sharedShellOf(pane)).toMatchObject({ connection: 'ssh:box' });
});

test('format 6 titles count as generated if they name their agent, or if an agent opened the pane', () => {
  const path = join(scratchFolder(), 'tandem.db');
  copyFileSync(join(RELEASES, '0.1.0/data/tandem.db'), path);
  const old = new Sqlite(path);
  old.exec(`DELETE FROM blocks; INSERT INTO blocks (id, kind, cwd, title, provider, opened_by) VALUES
    ('task', 'term', '/', 'Fix it · Claude Code 2', 'claude', NULL), ('own', 'agent', '/', 'Fix it · mine', 'mine', NULL),
    ('opened', 'term', '/', 'Server', NULL, 'task'), ('named', 'term', '/', 'Review', 'codex', NULL),
    ('plain', 'term', '/', 'Codex', NULL, NULL)`);
  old.close();
  const { database, blocks } = openStore(path);
  onTestFinished(() => database.close());
  expect(blocks.panes().flatMap(({ id, titleGenerated }) => (titleGenerated ? id : []))).toEqual([
    'task',
    'own',
    'opened',
  ]);
});
