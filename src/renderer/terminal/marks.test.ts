import headless from '@xterm/headless';
import type { Terminal } from '@xterm/xterm';
import { expect, test } from 'vitest';
import type { CommandMark } from '@shared/channel';
import { RESET_TO_FRESH } from '@shared/terminal/emulation';
import { Marks } from './marks';

const markAt = (line: number): CommandMark => ({
  id: line,
  line,
  label: 'true',
  by: 'human',
  running: false,
  exit_code: 0,
  duration_ms: 1,
});

test('marks stay through a repaint, and a step taken in the middle of it is not lost', async () => {
  const terminal = new headless.Terminal({ allowProposedApi: true });

  const marks = new Marks(Object.assign(terminal, { onKey: () => undefined }) as unknown as Terminal);
  const write = (text: string) => new Promise<void>((resolve) => terminal.write(text, resolve));
  const rows = () => marks.visible.map(({ row }) => row);
  await write('$ true\r\n$ true\r\n$ ');
  marks.place([markAt(0), markAt(1)]);

  marks.holdForRepaint();
  await write(`${RESET_TO_FRESH}$ true\r\n$ true\r\n$ `);
  expect(rows()).toEqual([0, 1]);
  marks.step(-1);

  marks.place([markAt(1)]);
  await write('\r');
  expect(rows()).toEqual([1]);
  expect(marks.current?.id).toBe(1);
});
