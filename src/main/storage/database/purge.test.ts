// What deleting leaves in the files, and what it costs.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ownShellId, PaneId } from '@shared/ids';
import { KIB, MIB } from '@shared/limits';
import { scratchFolder } from '@test/support/system/scratch';
import { PAGE_BYTES } from './log-store';
import { openStore } from './store';

function open(path = join(scratchFolder(), 'tandem.db')) {
  const store = openStore(path);
  onTestFinished(() => store.database.close());
  const files = [path, `${path}-wal`];
  const addPane = (name: string, logBytes = 0) => {
    const pane = PaneId.parse(name);
    store.database.run(`INSERT INTO blocks (id, kind, cwd) VALUES (?, 'term', '/')`, pane);
    const pages = Array.from({ length: logBytes / PAGE_BYTES }, (_, page): [number, Buffer] => [
      page,
      Buffer.alloc(PAGE_BYTES, name),
    ]);
    store.logs.write(ownShellId(pane), pages, 0);
    return pane;
  };
  return {
    ...store,
    path,
    addPane,
    bytes: () => files.reduce((sum, file) => sum + statSync(file).size, 0),
    holds: (text: string) => files.some((file) => readFileSync(file).includes(text)),
  };
}

// Rows that grow and shrink make SQLite move their neighbours between pages.
test('nothing is left of an erased pane, however its rows have moved', async () => {
  const { database, logs, history, conversations, addPane, holds } = open();
  const panes = Array.from({ length: 12 }, (_, index) => addPane(`pane-${index}`));
  const saveCard = (pane: PaneId, id: number, text: string) => {
    const tool = { name: 'run', kind: 'command', status: 'done', shared: true, output: text } as const;
    conversations.saveEntries(
      { pane, subagent: 0 },
      [{ entry: { id, kind: 'tool', ms: 0, text, tool }, messageId: undefined }],
      -1,
    );
  };
  const act = fc.tuple(fc.constantFrom(...panes), fc.nat(5), fc.integer({ min: 1, max: 90 }));
  const acts = await fc.sample(act, { seed: 7, numRuns: 400 });
  for (const [index, [pane, page, repeats]] of acts.entries()) {
    const [shell, text] = [ownShellId(pane), `<${pane}>`.repeat(repeats)];
    logs.write(shell, [[page, Buffer.from(text)]], 0);
    logs.saveCheckpoint(shell, { offset: 0, rows: 2, cols: 2, snapshot: Buffer.from(text) });
    database.run('UPDATE blocks SET running = @text, offer = @text WHERE id = @pane', { text, pane });
    saveCard(pane, page, text);
    history.write([
      {
        id: index + 1,
        shell_id: shell,
        block_id: pane,
        by: 'human',
        device_name: null,
        command: text,
        cwd: `<${pane}>`,
        pane_name: `<${pane}>`,
        truncated: false,
        masked: false,
        exit_code: null,
        started_ms: 0,
        duration_ms: null,
      },
    ]);
  }
  for (const pane of panes) {
    expect(holds(`<${pane}>`)).toBe(true);
    logs.erase(ownShellId(pane), 0);
    for (let id = 0; id <= 5; id++) saveCard(pane, id, '');
    history.erase({ pane, own: true });
    database.run('UPDATE blocks SET running = NULL, offer = NULL WHERE id = ?', pane);
    expect(await database.purge()).toBe(true);
    expect(holds(`<${pane}>`), pane).toBe(false);
  }
});

test.runIf(process.platform === 'linux')(
  'erasing a line writes little, however much else is stored',
  async () => {
    const { database, logs, addPane } = open();
    const shell = ownShellId(addPane('small'));
    logs.write(shell, [[0, Buffer.from('one line')]], 0);
    addPane('large', 4 * MIB);
    await database.purge();
    const written = () => Number(/wchar: (\d+)/.exec(readFileSync('/proc/thread-self/io', 'utf8'))![1]);
    const before = written();
    logs.erase(shell, 8);
    await database.purge();
    expect(written() - before).toBeLessThan(256 * KIB);
  },
);

test("a closed pane's log is deleted after the request, and its space goes back to the disk", async () => {
  const { database, blocks, logs, addPane, bytes } = open();
  const [closed, kept] = [addPane('closed', 4 * MIB), addPane('kept', PAGE_BYTES)];
  blocks.deletePane(closed);
  expect(database.all('SELECT page FROM log_pages').length).toBeGreaterThan(100);
  expect(logs.extent(ownShellId(addPane('closed')))).toEqual({ start: 0, end: 0 });
  await expect.poll(bytes).toBeLessThan(MIB / 2);
  expect(logs.page(ownShellId(kept), 0)).toEqual(Buffer.alloc(PAGE_BYTES, 'kept'));
});

test('the next start finishes an erasure that a crash cut short', async () => {
  const crashed = open();
  const pane = crashed.addPane('hunter2', MIB);
  vi.spyOn(crashed.database, 'sweepSoon').mockImplementation(() => {});
  await crashed.database.purge();
  crashed.logs.erase(ownShellId(pane), MIB);
  expect(crashed.holds('hunter2hunter2')).toBe(true);
  const next = open(crashed.path);
  await expect.poll(() => next.holds('hunter2hunter2')).toBe(false);
});
