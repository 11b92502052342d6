import { expect, test } from 'vitest';
import { plainText } from './plain-text';

const seen = (output: string | number[]) => plainText(Buffer.from(output), { rows: 4, cols: 20 });

test.each([
  ['nothing', '', ''],
  ['lines', 'a\r\n\r\nb\r\n', 'a\n\nb\n'],
  ['no final newline', 'a\r\nb', 'a\nb'],
  ['doubled carriage returns', 'a\r\r\nb\r\r\n', 'a\nb\n'],
  ['tabs and trailing spaces', '\ta\tb  \r\n', '\ta\tb  \n'],
  [
    'colours, links and titles',
    '\x1b[1;31ma\x1b(B\x1b[m \x1b]8;;x\x1b\\b\x1b]8;;\x07\x1b]0;t\x07\x07',
    'a b',
  ],
  ["grep's matches", 'a\x1b[31m\x1b[Kb\x1b[m\x1b[K\tc\r\n', 'ab\tc\n'],
  ['a progress bar', ' 10%\r 50%\r100%\r\n', '100%\n'],
  ['a progress bar that erases', 'downloading\r\x1b[Kdone\r\n', 'done\n'],
  ['a progress bar that pads', 'downloading\rdone       \r\n', 'done\n'],
  ['a progress bar that removes itself', 'a\r\n50%\r\x1b[K', 'a\n'],
  ['backspaces', 'cart\b\b  \b\bt\r\n', 'cat\n'],
  ['a redraw of several lines', 'a 0%\r\nb 0%\r\n\x1b[2A\x1b[2Ka ok\r\n\x1b[2Kb ok\r\n', 'a ok\nb ok\n'],
  ['a line editor', '$ eho hi\x1b[5D\x1b[@c\r\nhi\r\n', '$ echo hi\nhi\n'],
  ['line drawing', '\x1b(0lqk\x1b(B', '┌─┐'],
  ['ordinary lines beside a progress bar', 'a\tb \t\r\n1%\r2%\r\n\t\tc  \r\n', 'a\tb \t\n2%\n\t\tc  \n'],
  ['tabs past the margin', '1\r2\r\na\tb\tc\td\te\tf\r\n', '2\na\tb\tc\td\te\tf\n'],
  ['a tab that was erased', 'a\tb\r\x1b[Kc\r\n', 'c\n'],
  ['wrapped lines', `1\r${'x漢字 '.repeat(30)}.\r\n`, `${'x漢字 '.repeat(30)}.\n`],
  ['bare line feeds', 'a\n1\r2\nb\n', 'a\n2\nb\n'],
  ['a full-screen program that ended', 'a\r\n\x1b[?1049hmenu\x1b[?1049lb\r\n', 'a\nb\n'],
  ['a full-screen program still open', 'a\r\n\x1b[?1049h\x1b[Htop\x1b[3;3Hx', 'a\ntop\n\n  x'],
  ['a slice that ends inside a sequence', 'a\x1b[38;5', 'a'],
])('%s', async (_, output, text) => {
  expect(await seen(output)).toBe(text);
});

test('characters cut by the ends of the slice are left out', async () => {
  expect(await seen([0x94, 0x80, 0x41, 0xe2])).toBe('A');
});

test('no line is lost, however many scroll by', async () => {
  const lines = Array.from({ length: 20_000 }, (_, n) => `line\t${n}`);
  expect(await seen(`0%\r1%\r\n${lines.join('\r\n')}\r\n\x1b[3J`)).toBe(`1%\n${lines.join('\n')}\n`);
});
