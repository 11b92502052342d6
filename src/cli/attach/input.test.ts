import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputReader, type Typed } from './input';

function read(...pieces: string[]) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const all: Typed[] = [];
  const reader = new InputReader((typed) => all.push(...typed));
  for (const piece of pieces) reader.push(piece);
  vi.runAllTimers();
  return all;
}

const KEYS = ['a', '漢', '\r', '\x1d', '\x1b[A', '\x1bOP', '\x1b[1;2R', '\x1b[15;5~', '\x1bb', '\x1b[97;5u'];
const ANSWERS = [
  '\x1b[?62;4c',
  '\x1b[>0;95;0c',
  '\x1b[12;40R',
  '\x1b[0n',
  '\x1b[?2026;2$y',
  '\x1b[?1u',
  '\x1b[4;600;800t',
  '\x1b]11;rgb:0/0/0\x07',
  '\x1b]52;c;eA==\x1b\\',
  '\x1bP>|tmux 3\x1b\\',
  '\x1b_Gi=1;OK\x1b\\',
];

test("keys and pastes arrive and a terminal's answers do not, wherever the input is cut", async () => {
  const paste = '\x1b[200~one\x1d\rd\x1b[201~';
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...KEYS, ...ANSWERS, paste)),
      fc.integer({ min: 1, max: 12 }),
      (parts, size) => {
        const pieces = parts.join('').match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
        expect(read(...pieces)).toEqual(
          parts
            .filter((part) => !ANSWERS.includes(part))
            .map((text) => (text === paste ? { type: 'paste', text: 'one\x1d\rd' } : { type: 'key', text })),
        );
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('Escape alone is a key, and what never ends holds nothing up', () => {
  expect(read('\x1b')).toEqual([{ type: 'key', text: '\x1b' }]);
  expect(read('\x1b]11;rgb')).toEqual([]);
  expect(read('\x1b[200~half')).toEqual([{ type: 'paste', text: 'half' }]);
  expect(read('\x1b[<0;3;4m')).toEqual([{ type: 'mouse', button: 0, col: 3, row: 4, released: true }]);
});

test('a paste that stalls on a slow link is still one paste', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const typed: unknown[] = [];
  const reader = new InputReader((more) => typed.push(...more));
  reader.push('\x1b[200~one\r');
  vi.advanceTimersByTime(10_000);
  reader.push('two\r\x1b[201~');
  expect(typed).toEqual([{ type: 'paste', text: 'one\rtwo\r' }]);
});
