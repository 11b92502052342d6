import { expect, onTestFinished, test, vi } from 'vitest';
import { ShellId } from '@shared/ids';
import { MIB } from '@shared/limits';
import { openStore } from '../store/store';
import { storedPast } from './checkpoint';
import { ShellLog } from './log';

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
