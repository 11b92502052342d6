import { Terminal } from '@xterm/headless';
import { expect, test } from 'vitest';
import { openableUrl } from '@shared/api/terminal';
import { disarm, linesOf, needsWarning } from './paste-text';
import { findReferences } from './references';
import { wrappedLine } from './wrapped-line';

test.each([
  ['src/a.ts:3:7: error', 'src/a.ts', 3, 7],
  [' --> src/main.rs:3:7', 'src/main.rs', 3, 7],
  ['See `Makefile:3`.', 'Makefile', 3, undefined],
  ['src/a.ts(3,7): error TS2322', 'src/a.ts', 3, 7],
  ['app/[id]/my page.tsx:3:text', 'app/[id]/my page.tsx', 3, undefined],
  ['    at run (/my app/a.js:3:7)', '/my app/a.js', 3, 7],
  ['    at file:///my%20caf%C3%A9/a.mjs:3:7', '/my café/a.mjs', 3, 7],
  ['    at file:///C:/src/a.mjs:3:7', 'C:/src/a.mjs', 3, 7],
  [String.raw`error in C:\src\a.cs(3)`, String.raw`C:\src\a.cs`, 3, undefined],
  ['  File "my app.py", line 3, in <module>', 'my app.py', 3, undefined],
  ['./run.sh: line 3: x: command not found', './run.sh', 3, undefined],
])('%s names a place in a file', (text, path, line, column) => {
  expect(findReferences(text)).toContainEqual(expect.objectContaining({ path, line, column }));
});

test('a wrapped line is joined, and maps back to cells across wide characters', async () => {
  const terminal = new Terminal({ cols: 6, rows: 5, allowProposedApi: true });
  await new Promise<void>((done) => terminal.write('漢 ab字.c:1\r\nnext', done));
  const line = wrappedLine(terminal.buffer.active, 6, 1);
  expect(line.text).toBe('漢 ab字.c:1');
  expect(line.rangeOf(2, 5)).toEqual({ start: { x: 4, y: 1 }, end: { x: 2, y: 2 } });
});

test('only http, https and mailto may be opened, and a look-alike host shows as what it is', () => {
  expect(openableUrl('HTTP://localhost:3000')).toBe('http://localhost:3000/');
  expect(openableUrl('mailto:ada@example.test')).toBe('mailto:ada@example.test');
  expect(openableUrl('https://ex\u0430mple.test')).toMatch(/^https:\/\/xn--/);
  for (const text of ['file:///tmp/a', 'javascript:1', 'vscode://a', 'httpx://a', '/tmp/a', ''])
    expect(openableUrl(text)).toBeUndefined();
});

test('a paste keeps its tabs and line ends, and no other control', () => {
  expect(disarm('a\tb\r\n\x03\x1b[201~\x9b')).toBe('a\tb\r\n␃␛[201~\ufffd');
});

test('any line end in a paste without brackets brings the warning', () => {
  expect(['a', 'a\n', 'a\rb'].map((text) => needsWarning(text, false))).toEqual([false, true, true]);
  expect(needsWarning('a\nb', true)).toBe(false);
  expect(linesOf('a\r\n\nb\n')).toEqual(['a', '', 'b']);
});
