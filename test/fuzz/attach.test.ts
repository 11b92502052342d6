// What an outer terminal can send to the attached client: keys, answers, pastes and broken parts of each.
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputReader, type Typed } from '../../src/cli/attach/input';
import { fuzz } from '../support/fuzz';
import { cut, jumble, sizes } from './values';

const PARTS = [
  ...Array.from('\x1b\x1b[]P_GO<?;$01yRMmI~\\\x07\r\x1da漢👍'),
  '\x1b[',
  '\x1b]1',
  '\x1b[200~',
  '\x1b[201~',
  '\x1b[<0;1;1',
];

function read(pieces: string[]): Typed[] {
  const all: Typed[] = [];
  const reader = new InputReader((typed) => all.push(...typed));
  for (const piece of pieces) reader.push(piece);
  vi.runAllTimers();
  reader.push('z');
  return all;
}

test('any input is read alike wherever it is cut, has nothing added, and holds up no later key', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const property = fc.property(jumble(PARTS), sizes, (text, lengths) => {
    const characters = Array.from(text);
    const typed = read([text]);
    const pieces = cut(
      characters.length,
      lengths.map((length) => 1 + (length % 5)),
    );
    expect(read(pieces.map((range) => characters.slice(...range).join('')))).toEqual(typed);
    expect(typed.pop()).toEqual({ type: 'key', text: 'z' });
    let at = 0;
    for (const one of typed) {
      if (!('text' in one)) continue;
      expect((at = text.indexOf(one.text, at))).toBeGreaterThanOrEqual(0);
      at += one.text.length;
    }
  });
  await fuzz("an outer terminal's input", 500, property);
});
