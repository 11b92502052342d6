import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '@test/support/fuzz';
import { stream } from '@test/support/screen/streams';
import { openView } from '@test/support/screen/terminals';
import { Framer, MAX_HELD_BYTES } from './framer';

const frame = (...chunks: (string | number[])[]) => {
  const framer = new Framer();
  return chunks.map((chunk) => framer.push(Buffer.from(chunk)).toString());
};

test('a character split across chunks comes out whole', () => {
  expect(frame([0x41, 0xe2], [0x94, 0x80, 0x42])).toEqual(['A', '─B']);
  expect(frame([0xf0], [0x9f], [0x91], [0x8d])).toEqual(['', '', '', '👍']);
});

test.each([
  '\x1b[38;5;200m',
  '\x1b[1\r2 q',
  '\x1b(0',
  '\x1b7',
  '\x1b]0;題 °\x07',
  '\x1b]8;;https://a.test\x1b\\',
  '\x1bP$q\x07m\x1b\\',
  '\x1b_Gi=1\x9c',
  '\x1b]0;given up\x18',
  '\x9b1m',
  '\x9d0;title\x9c',
])('%j is held until its last byte', (sequence) => {
  const bytes = Array.from(Buffer.from(sequence), (byte) => [byte]);
  expect(frame('a', ...bytes)).toEqual(['a', ...bytes.slice(1).map(() => ''), sequence]);
});

test('a whole chunk is passed on without a copy', () => {
  const chunk = Buffer.from('\x1b[1m20 °C\x1b[m ─\r\n');
  expect(new Framer().push(chunk)).toBe(chunk);
});

test('what is held survives the reuse of its chunk, and flush gives it up once', () => {
  const framer = new Framer();
  const chunk = Buffer.from('a\x1b[3');
  framer.push(chunk);
  chunk.fill(0);
  expect(framer.flush().toString()).toBe('\x1b[3');
  expect(framer.flush()).toHaveLength(0);
});

test.each([
  ['an endless string', '\x1b]52;', 'A'],
  ['endless parameters', '\x1b[', '1;'],
  ['a flood of ESC', '', '\x1b'],
])('%s is held back only up to the limit', (_, start, unit) => {
  const framer = new Framer();
  let held = 0;
  for (const text of [start, ...Array<string>(20).fill(unit.repeat(1000))]) {
    held += text.length - framer.push(Buffer.from(text)).length;
    expect(held).toBeLessThanOrEqual(MAX_HELD_BYTES);
  }
});

test('however output is chunked, every byte comes out, as soon as xterm is between sequences', async () => {
  const view = openView();
  const input = view.core._inputHandler;
  const isBetween = () => input._parser.currentState === 0 && input._utf8Decoder.interim[0] === 0;
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const property = fc.property(stream, sizes, (text, lengths) => {
    const bytes = Buffer.from(text);
    // By offset, the last place at which xterm itself was between characters and sequences.
    const boundaries = [0];
    view.write('\x18');
    for (const [at, byte] of bytes.entries()) {
      view.write(Uint8Array.of(byte));
      boundaries.push(isBetween() ? at + 1 : boundaries[at]!);
    }
    const framer = new Framer();
    let out = Buffer.alloc(0);
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      const chunk = bytes.subarray(at, at + lengths[turn % lengths.length]!);
      at += chunk.length;
      out = Buffer.concat([out, framer.push(chunk)]);
      expect(out.length).toBe(boundaries[at]);
    }
    expect(Buffer.concat([out, framer.flush()]).equals(bytes)).toBe(true);
  });
  await fuzz('sequence boundaries', 300, property);
});

test('bytes that are not UTF-8 are neither lost nor taken for the end of a sequence', () => {
  const framer = new Framer();
  expect([...framer.push(Buffer.from([0xff, 0x80, 0x1b, 0x5b, 0xff, 0x31]))]).toEqual([0xff, 0x80]);
  expect([...framer.push(Buffer.from('m'))]).toEqual([0x1b, 0x5b, 0xff, 0x31, 0x6d]);
});
