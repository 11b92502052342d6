import headless from '@xterm/headless';
import type { Terminal } from '@xterm/xterm';
import { expect, test, vi } from 'vitest';
import { append, repaint, resize } from './feeding';

const size = { rows: 10, cols: 20 };
const open = (scrollback: number) =>
  new headless.Terminal({ allowProposedApi: true, scrollback, ...size }) as unknown as Terminal;
const lines = (count: number) => Buffer.from(Array.from({ length: count }, (_, n) => `${n}\r\n`).join(''));
const repainted = (terminal: Terminal, data: Uint8Array, pending = 0) =>
  new Promise<void>((resolve) => repaint(terminal, { ...size, data, pending }, resolve));
const appended = (terminal: Terminal, data: Uint8Array) =>
  new Promise<void>((resolve) => append(terminal, data, resolve));
const textAt = ({ buffer }: Terminal, row: number) => buffer.normal.getLine(row)!.translateToString(true);

test('costly output is many writes, between which xterm can stop, and is acknowledged once, at its end', async () => {
  const terminal = open(0);
  const write = vi.spyOn(terminal, 'write');
  await appended(terminal, Buffer.from(`${'\x1bc'.repeat(500)}end`));
  expect(textAt(terminal, 0)).toBe('end');
  expect(write.mock.calls.map(([, parsed]) => Boolean(parsed))).toEqual([...Array(26).fill(false), true]);
});

test('a resize reflows only the newest rows, and those that the person has scrolled back to', async () => {
  const terminal = open(10_000);
  await repainted(terminal, lines(7009));
  terminal.scrollToLine(500);
  resize(terminal, { rows: 10, cols: 19 });
  expect([textAt(terminal, 0), textAt(terminal, terminal.buffer.normal.viewportY)]).toEqual(['500', '500']);
  terminal.scrollToBottom();
  resize(terminal, { rows: 10, cols: 18 });
  expect(terminal.buffer.normal.baseY).toBe(5000);
});

test('a view keeps all the rows of a snapshot, though they be more than its scrollback, and grows no further', async () => {
  const terminal = open(100);
  await repainted(terminal, lines(500));
  expect(textAt(terminal, 0)).toBe('0');
  await appended(terminal, lines(7));
  expect(textAt(terminal, 0)).toBe('7');
});

test('a snapshot in pieces keeps every row and the place that the person was at, even if it is begun twice', async () => {
  const terminal = open(100);
  const snapshot = lines(500);
  await repainted(terminal, snapshot);
  terminal.scrollToLine(200);
  for (let begun = 0; begun < 2; begun++)
    await repainted(terminal, snapshot.subarray(0, 99), snapshot.length - 99);
  await appended(terminal, snapshot.subarray(99, 999));
  await appended(terminal, snapshot.subarray(999));
  expect([textAt(terminal, 0), textAt(terminal, terminal.buffer.normal.viewportY)]).toEqual(['0', '200']);
});

test("a program's mouse mode is never off in a repaint, however slow the page is", async () => {
  const terminal = open(100);
  const snapshot = Buffer.from('\x1b[?1000h');
  await repainted(terminal, snapshot);
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
  const modes = new Set<string>();
  terminal.onWriteParsed(() => modes.add(terminal.modes.mouseTrackingMode));
  await repainted(terminal, snapshot);
  expect([...modes]).toEqual(['vt200']);
});
