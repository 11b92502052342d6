import { expect, onTestFinished, test, vi } from 'vitest';
import { ShellId } from '@shared/ids';
import { LOG_BYTES, MIB, READ_BYTES } from '@shared/limits';
import { PROMPT, startTandem } from '@test/support/tandem';
import { PAGE_BYTES } from '../../storage/database/log-store';
import { openStore } from '../../storage/database/store';
import { ShellLog } from './log';
import { readLog } from './read';

const id = ShellId.parse('shell');

function openLog(content: string | Buffer = '') {
  const { database, logs } = openStore(':memory:');
  database.run(`INSERT INTO blocks (id, kind, cwd) VALUES (?, 'term', '/')`, id);
  const log = new ShellLog(id, logs);
  onTestFinished(() => {
    log.close();
    database.close();
  });
  log.append(Buffer.from(content));
  const read = (request: Partial<Parameters<typeof readLog>[2]> = {}) =>
    readLog(log, { rows: 25, cols: 200 }, { since: 0, tail_lines: 200, format: 'raw', ...request });
  return { database, logs, log, read };
}

test('many small appends are stored in one batch, unasked', async () => {
  const { logs, log } = openLog();
  const write = vi.spyOn(logs, 'write');
  for (let count = 0; count < 1000; count++) log.append(Buffer.from('x'));
  await expect.poll(() => logs.extent(id)).toEqual({ start: 0, end: 1000 });
  expect(write).toHaveBeenCalledOnce();
});

test.each([1, 1000])('the last 8 MiB are kept while offsets grow, with a batch every %i appends', (batch) => {
  const { database, logs, log } = openLog();
  const chunks = Array.from({ length: 20 }, (_, index) => Buffer.alloc(MIB + 7, `chunk ${index};`));
  for (const [index, chunk] of chunks.entries()) {
    log.append(chunk);
    if (index % batch === 0) log.flush();
  }
  const all = Buffer.concat(chunks);
  const check = (kept: ShellLog) => {
    expect([kept.start, kept.end]).toEqual([all.length - LOG_BYTES, all.length]);
    expect(kept.read(kept.start, kept.end).equals(all.subarray(-LOG_BYTES))).toBe(true);
  };
  check(log);
  log.flush();
  check(new ShellLog(id, logs));
  const [stored] = database.all<{ bytes: number }>('SELECT sum(length(data)) AS bytes FROM log_pages');
  expect(stored!.bytes).toBeLessThanOrEqual(LOG_BYTES + 2 * PAGE_BYTES);
});

test("a terminal's log goes on after a restart from where it was", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.shows(pane, PROMPT);
  const { log } = tandem.shell(pane).output;
  const before = log.read(0, log.end);
  await tandem.restart();
  await tandem.shows(pane, /restored ──\n\$$/);
  const after = tandem.shell(pane).output.log;
  expect(after.end).toBeGreaterThan(before.length);
  expect(after.read(0, before.length)).toEqual(before);
});

test('read joins the last lines after since, and says whether it left any out', async () => {
  const { read } = openLog('one\r\ntwo\r\nthree\r\n');
  expect(await read()).toEqual({ content: 'one\ntwo\nthree', truncated: false, end: 17 });
  expect(await read({ tail_lines: 3 })).toMatchObject({ truncated: false });
  expect(await read({ tail_lines: 2 })).toMatchObject({ content: 'two\nthree', truncated: true });
  expect(await read({ tail_lines: 0 })).toMatchObject({ content: 'three', truncated: true });
  expect(await read({ since: 5 })).toMatchObject({ content: 'two\nthree', truncated: false });
  for (const since of [17, 99])
    expect(await read({ since })).toEqual({ content: '', truncated: false, end: 17 });
});

test('raw keeps escape sequences, and text is what a person would have seen', async () => {
  const printed = '10%\r\x1b[32mdone\x1b[0m';
  const { read } = openLog(printed);
  expect([(await read()).content, (await read({ format: 'text' })).content]).toEqual([printed, 'done']);
});

test('one endless line is cut between characters, and marked as truncated', async () => {
  const { content, truncated } = await openLog('漢'.repeat(READ_BYTES)).read();
  expect(truncated).toBe(true);
  expect(content === '漢'.repeat(Math.floor(READ_BYTES / 3))).toBe(true);
});

test('read touches the same bytes on a huge log as on a small one', async () => {
  const touched = async (bytes: number) => {
    const { logs, log, read } = openLog(Buffer.alloc(bytes, `${'x'.repeat(62)}\r\n`));
    log.flush();
    const page = vi.spyOn(logs, 'page');
    expect((await read()).content.split('\n')).toHaveLength(200);
    return page.mock.calls.length * PAGE_BYTES;
  };
  expect([await touched(2 * PAGE_BYTES), await touched(20 * MIB)]).toEqual([PAGE_BYTES, PAGE_BYTES]);
});

test('of a flood the newest is stored at once, and the rest once it is over', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { logs, log } = openLog('before');
  log.flush();
  const flood = Buffer.alloc(3 * MIB, 'flood;');
  log.append(flood);
  vi.advanceTimersByTime(400);
  const crashed = new ShellLog(id, logs);
  expect([crashed.start, crashed.end]).toEqual([0, log.end]);
  expect(crashed.read(2.5 * MIB, crashed.end).equals(log.read(2.5 * MIB, log.end))).toBe(true);
  vi.advanceTimersByTime(600);
  expect(new ShellLog(id, logs).read(0, log.end).toString()).toBe(`before${flood.toString()}`);
  expect([vi.getTimerCount(), log.flooding]).toEqual([0, false]);
});
