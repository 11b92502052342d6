import { expect, test } from 'vitest';
import { splitBlocks, worthHighlighting } from './blocks';

const REPLY = '# Title\n\nText\n````md\n```\n\n```\n````\n1. One\n\n   ```sh\n   ls\n   ```\n\n2. Two\n\nEnd';

test('a fence keeps its blank lines and inner fences, and a list keeps its code', () => {
  expect(splitBlocks(REPLY)).toEqual([
    { kind: 'markdown', text: '# Title' },
    { kind: 'markdown', text: 'Text' },
    { kind: 'code', text: '```\n\n```', language: 'md', closed: true },
    { kind: 'markdown', text: '1. One\n\n   ```sh\n   ls\n   ```\n\n2. Two' },
    { kind: 'markdown', text: 'End' },
  ]);
});

test('as a message grows, all but its last two blocks stay as they are', () => {
  for (let length = 0; length < REPLY.length; length++) {
    const finished = splitBlocks(REPLY.slice(0, length)).slice(0, -2);
    expect(splitBlocks(REPLY).slice(0, finished.length)).toEqual(finished);
  }
});

test('a long list is cut between items', () => {
  const blocks = splitBlocks('- **An** item\n'.repeat(2000));
  expect(blocks.length).toBeGreaterThan(5);
  expect(blocks.every(({ kind, text }) => kind === 'markdown' && text.startsWith('- '))).toBe(true);
});

test.each([
  ['quotes', '>'.repeat(5000)],
  ['lists', '- '.repeat(5000) + 'x'],
  ['brackets', '[a]('.repeat(4000)],
  ['emphasis', '*a _b '.repeat(3000) + 'x'],
  ['cells', `${'|a'.repeat(500)}\n${'|-'.repeat(500)}${'\nb'.repeat(500)}`],
  ['backticks', `${'`'.repeat(90_000)} \``],
  ['an address', `http://a.example/${'.'.repeat(19_000)}a`],
  ['one line', 'x'.repeat(1_000_000)],
])('too much of %s is plain text, and none of it is lost', (_, text) => {
  expect(splitBlocks(text)).toEqual([{ kind: 'plain', text }]);
});

test('what follows the last formatted block is kept', () => {
  expect(splitBlocks('a\n\n'.repeat(1002)).slice(1000)).toEqual([{ kind: 'plain', text: 'a\n\na\n\n' }]);
});

test('slow blocks share one budget, and ordinary ones after them are still formatted', () => {
  const kinds = splitBlocks(`${`${'*a '.repeat(800)}\n\n`.repeat(3)}**End**`).map(({ kind }) => kind);
  expect(kinds).toEqual(['markdown', 'plain', 'plain', 'markdown']);
});

test('code is highlighted unless a grammar could take seconds over it', () => {
  expect(worthHighlighting('const total = sum(items);\n'.repeat(500))).toBe(true);
  expect(worthHighlighting('a a a a\n'.repeat(2000))).toBe(false);
  expect(worthHighlighting('<a'.repeat(5000))).toBe(false);
});
