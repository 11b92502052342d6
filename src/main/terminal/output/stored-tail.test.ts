import { expect, onTestFinished, test, vi } from 'vitest';
import { ShellId } from '@shared/ids';
import { MIB } from '@shared/limits';
import { openStore } from '../../storage/database/store';
import { storedPast } from './checkpoint';
import { ShellLog } from './log';
import { readLog, readText } from './read';

const id = ShellId.parse('shell');
const size = { rows: 24, cols: 80 };

test.each([false, true])(
  'a crash in a burst keeps what came before it, and its end (checkpoint: %s)',
  (saved) => {
    vi.useFakeTimers();
    const { database, logs } = openStore(':memory:');
    const log = new ShellLog(id, logs);
    onTestFinished(() => {
      log.close();
      database.close();
      vi.useRealTimers();
    });
    database.run(`INSERT INTO blocks (id, kind, cwd) VALUES (?, 'term', '/')`, id);
    log.append(Buffer.from('first\r\n'));
    if (saved) logs.saveCheckpoint(id, { offset: log.end, snapshot: Buffer.from('painted\r\n'), ...size });
    log.append(Buffer.from('before\r\n'));
    log.flush();
    log.append(Buffer.alloc(5 * MIB, 'flood;;;\r\n'));
    log.append(Buffer.from('last'));
    vi.advanceTimersByTime(400);

    const lines = storedPast(id, logs, size).output.toString().split('\r\n');
    expect([...new Set(lines)]).toEqual([
      saved ? 'painted' : 'first',
      'before',
      expect.any(String),
      expect.stringContaining('some output was lost here'),
      'flood;;;',
      'last',
    ]);
  },
);

test('a read passes over what a crash lost, and says that it is truncated', async () => {
  const { database, logs } = openStore(':memory:');
  onTestFinished(() => database.close());
  database.run(`INSERT INTO blocks (id, kind, cwd) VALUES (?, 'term', '/')`, id);
  const pages: [number, Buffer][] = [
    [0, Buffer.from('before\0\r\n')],
    [3, Buffer.from('after\r\n')],
  ];
  logs.write(id, pages, 0);
  const log = new ShellLog(id, logs);
  const onwards = (since: number) => readLog(log, size, { since, max_bytes: MIB, format: 'raw' });

  expect(await readLog(log, size, { since: 0, tail_lines: 200, format: 'raw' })).toMatchObject({
    content: 'after',
    truncated: true,
  });
  expect(await readText(log, size, 0, log.end)).toEqual({ text: 'after', truncated: true });
  expect(await onwards(0)).toEqual({ content: 'before\0', truncated: true, end: 9, more: true });
  expect(await onwards(9)).toEqual({ content: 'after', truncated: true, end: log.end, more: false });
});
