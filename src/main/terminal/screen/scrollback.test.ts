import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Size } from '@shared/size';
import { inspect } from '@test/support/screen/inspect';
import { APPEARANCE, openScreen, openView } from '@test/support/screen/terminals';
import type { Screen } from './screen';

const size = { rows: 24, cols: 120 };
const numbered = (count: number, from = 0) =>
  Array.from({ length: count }, (_, n) => `${from + n} ${'abcdefghi '.repeat(7)}end`);
const printed = (lines: string[]) => lines.map((line) => `${line}\r\n`).join('');
const linesOf = (screen: Screen) => screen.text(Infinity).lines.filter(Boolean);

function viewOf(screen: Screen, maxBytes?: number) {
  const view = openView(screen.size, 100_000);
  view.write(screen.snapshot(maxBytes));
  return view;
}

function rowsOf({ terminal: { buffer } }: ReturnType<typeof openView>) {
  const { normal } = buffer;
  return Array.from({ length: normal.length }, (_, row) =>
    normal.getLine(row)!.translateToString(true).trimEnd(),
  );
}

describe('a resize costs no scrollback', () => {
  test.each([
    ['dragged to the edge and back', [60, 30, 15, 4, 2, 4, 15, 30, 60].map((cols) => ({ rows: 24, cols }))],
    ['made tiny at one go', [{ rows: 2, cols: 2 }]],
  ])('of 3,000 lines, when it is %s', (_, sizes) => {
    const { screen, print } = openScreen(size, 5000);
    print(printed(numbered(3000)));
    for (const next of [...sizes, size]) screen.resize(next);
    expect(linesOf(screen)).toEqual(numbered(3000));
    expect(rowsOf(viewOf(screen)).filter(Boolean)).toEqual(numbered(3000));
  });

  test('when that is full, and the screen gets shorter', () => {
    const { screen, print } = openScreen(size, 100);
    print(printed(numbered(300)));
    const before = linesOf(screen);
    for (const next of [{ rows: 3, cols: 120 }, { rows: 3, cols: 9 }, size]) screen.resize(next);
    expect(linesOf(screen)).toEqual(before);
  });

  test('when more is printed while the screen is narrow', () => {
    const { screen, print } = openScreen(size, 100);
    print(printed(numbered(60)));
    screen.resize({ rows: 24, cols: 10 });
    print(printed(numbered(40, 60)));
    screen.resize(size);
    expect(linesOf(screen)).toEqual(numbered(100));
  });

  test('when the screen is saved while it is narrow, and brought back', () => {
    const { screen, print } = openScreen(size, 100);
    print(printed(numbered(100)));
    screen.resize({ rows: 24, cols: 10 });
    const { screen: restored } = openScreen(screen.size, 100);
    restored.replay(screen.snapshot());
    restored.resize(size);
    expect(linesOf(restored)).toEqual(numbered(100));
  });

  test('under a full-screen program', () => {
    const { screen, print } = openScreen(size, 100);
    print(`${printed(numbered(100))}\x1b[?1049h`);
    for (const next of [{ rows: 24, cols: 10 }, size]) screen.resize(next);
    print('\x1b[?1049l');
    expect(linesOf(screen)).toEqual(numbered(100));
  });

  test('of a long line that has not ended', () => {
    const { screen, print } = openScreen(size, 100);
    const text = `${'0123456789'.repeat(600)}$`;
    print(text);
    for (const cols of [70, 20, 70, 120]) screen.resize({ rows: 24, cols });
    expect(linesOf(screen).join('')).toBe(text);
  });
});

test('what a resize rescued makes way for new lines, oldest first', () => {
  const { screen, print } = openScreen(size, 100);
  print(printed(numbered(123)));
  for (const next of [{ rows: 24, cols: 10 }, size]) screen.resize(next);
  print(printed(numbered(10, 123)));
  expect(linesOf(screen)).toEqual(numbered(123, 10));
  print(printed(numbered(1000, 133)));
  expect(linesOf(screen)).toEqual(numbered(123, 1010));
});

describe('a scrollback that is longer than xterm reflows', () => {
  const openLong = (limit = 200, at: Size = size) => openScreen(at, limit, APPEARANCE, 10);

  test('keeps its limit of lines, of which xterm has only the newest', () => {
    const { screen, print } = openScreen(size, 7000);
    print(printed(numbered(8000)));
    expect(linesOf(screen)).toEqual(numbered(7023, 977));
    expect(screen['terminal'].buffer.normal.length).toBe(5024);
    screen.setScrollback(6000);
    expect(linesOf(screen)).toEqual(numbered(6023, 1977));
    screen.setScrollback(10);
    expect(linesOf(screen)).toEqual(numbered(33, 7967));
  });

  test('is bounded for output with no line ends', () => {
    const { screen, print } = openLong();
    print('x'.repeat(500_000));
    expect(screen.snapshot().length).toBeLessThan(100_000);
  });

  test.each(['\x1b[3J', '\x1b[?3J', '\x1bc'])('is erased whole by %j', (erase) => {
    const { screen, print } = openLong();
    print(`secret\r\n${printed(numbered(100))}${erase}`);
    expect(screen.snapshot().toString()).not.toContain('secret');
    expect(screen.text(Infinity).lines).toHaveLength(size.rows);
  });

  test('takes the lines that scroll out of a region at the top', () => {
    const { screen, print } = openLong();
    print(`\x1b[1;20r${printed(numbered(100))}`);
    expect(linesOf(screen)).toEqual(numbered(100));
  });

  test('gives a limited snapshot its newest lines', () => {
    const { screen, print } = openLong();
    print(printed(numbered(150)));
    expect(screen.snapshot(8000).length).toBeLessThanOrEqual(8000);
    expect(rowsOf(viewOf(screen, 8000)).filter(Boolean)).toEqual(numbered(101, 49));
  });

  test('keeps colours, links and a background that reaches the margin', () => {
    const { screen, print } = openLong(200, { rows: 3, cols: 12 });
    const full = openView({ rows: 3, cols: 12 }, 200);
    const text =
      `\x1b[1;31m漢\x1b]8;;https://a.test\x07e\u0301 link\x1b]8;;\x07\x1b[0;42m+\x1b[K\x1b[m\r\n`.repeat(30);
    print(text);
    full.write(text);
    expect(inspect(viewOf(screen)).normal.rows).toEqual(inspect(full).normal.rows);
  });

  test('restores a saved cursor to the same row as a view that is not yet full', () => {
    const { screen, print } = openLong();
    const view = openView(size, 200);
    const text = `${printed(numbered(50))}\x1b7\n\n\x1b8`;
    print(text);
    view.write(text);
    expect(view.terminal.buffer.active.cursorY).toBe(screen.text().cursor.row);
  });

  const word = fc.constantFrom(...'a|hello-world|漢字|👍🏽|e\u0301|❤\ufe0f|─|\x1b[41m|\x1b[m'.split('|'));
  const line = fc.array(word, { maxLength: 12 }).map((words) => words.join(''));
  const anySize = fc.record({ rows: fc.integer({ min: 2, max: 6 }), cols: fc.integer({ min: 3, max: 30 }) });
  const step = fc.oneof(anySize, fc.array(line, { maxLength: 12, size: 'max' }));

  test('agrees with its views on every row and mark, and loses no text, through any prints and resizes', async () => {
    const property = fc.property(anySize, fc.array(step, { maxLength: 8, size: 'max' }), (first, steps) => {
      const { screen, print } = openLong(200, first);
      const marks = [];
      let all = '';
      for (const one of steps) {
        if (!Array.isArray(one)) screen.resize(one);
        else {
          for (const text of one) {
            marks.push(screen.mark());
            print(`>${text}\r\n`);
            all += `>${text.replaceAll(/\x1b\[\d*m/g, '')}`;
          }
        }
      }
      const { lines, rows } = screen.text(Infinity);
      expect(lines.join('').replaceAll(' ', '')).toBe(all);
      expect(rowsOf(viewOf(screen))).toEqual(lines);
      const starts = lines.flatMap((text, row) => (text.startsWith('>') ? [row - lines.length + rows] : []));
      expect(marks.map((mark) => mark.line)).toEqual(starts);
    });
    await fc.assert(property, { seed: 3, numRuns: 100 });
  });
});
