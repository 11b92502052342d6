import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '@test/support/fuzz';
import { CONTROL_LINE_BYTES, ControlParser } from './control-parser';
import { SignReader } from './signs';

const cuts = fc.array(fc.nat(400));

function inPieces(bytes: Buffer, at: number[]): Buffer[] {
  const edges = [0, ...at.toSorted((a, b) => a - b), Infinity];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}

const escaped = (bytes: Uint8Array) =>
  [...bytes]
    .map((byte) =>
      byte < 32 || byte === 92 ? `\\${byte.toString(8).padStart(3, '0')}` : String.fromCharCode(byte),
    )
    .join('');

test("a pane's bytes come through control mode unchanged, however the stream is cut", async () => {
  await fuzz(
    'control mode',
    300,
    fc.property(fc.array(fc.uint8Array({ maxLength: 40 }), { maxLength: 6 }), cuts, (outputs, at) => {
      const lines = outputs.map(
        (bytes, index) =>
          `%output %0 ${escaped(bytes)}\n%begin 1 ${index} 1\n%output %0 only an answer\n%end 1 ${index} 1\n%layout-change\n`,
      );
      const stream = Buffer.from(`Welcome!\n%begin 1 99 0\n%end 1 99 0\n${lines.join('')}`, 'latin1');
      const parser = new ControlParser();
      expect(inPieces(stream, at).flatMap((piece) => [...parser.push(piece)])).toEqual(
        outputs.flatMap((bytes) => [
          { kind: 'output', bytes: Buffer.from(bytes) },
          { kind: 'done', failed: false, said: '%output %0 only an answer' },
        ]),
      );
    }),
  );
});

test('a line of the greatest length is read, and a longer one is passed over', () => {
  const read = (length: number) => {
    const parser = new ControlParser();
    const pieces = ['%output %0 '.padEnd(length, 'x'), '\n%begin 1 2 1\n%error 1 2 1\n'];
    return pieces.flatMap((piece) => [...parser.push(Buffer.from(piece))]).map(({ kind }) => kind);
  };
  expect(read(CONTROL_LINE_BYTES)).toEqual(['output', 'done']);
  expect(read(CONTROL_LINE_BYTES + 1)).toEqual(['done']);
});

test('signs are taken out from anywhere, and every byte is accounted for', async () => {
  const sign = '\x1b]5379;ours;sync=7\x07';
  const lookalikes = [
    '\x1b',
    '\x1b]5379;',
    '\x1b]5379;other;exit=0\x07',
    `\x1b]5379;ours;${'x'.repeat(130)}`,
    '\xe2\x94',
    '\x07',
  ];
  await fuzz(
    'signs',
    300,
    fc.property(fc.array(fc.constantFrom(sign, 'text', ...lookalikes)), cuts, (texts, at) => {
      const stream = Buffer.from(`${texts.join('')}.`, 'latin1');
      const reader = new SignReader('ours');
      const parts = inPieces(stream, at).flatMap((piece) => [...reader.read(piece)]);
      const shown = parts.map((part) =>
        Buffer.isBuffer(part) ? part.toString('latin1') : `<${part.word} ${part.value}>`,
      );
      expect(shown.join('')).toBe(stream.toString('latin1').replaceAll(sign, '<sync 7>'));
      expect(parts.reduce((sum, { length }) => sum + length, 0)).toBe(stream.length);
    }),
  );
});

/** Any bytes, with `fragments` among them. */
const noise = (...fragments: string[]) =>
  fc
    .array(
      fc.oneof(
        fc.constantFrom(...fragments).map((text) => Buffer.from(text)),
        fc.uint8Array({ maxLength: 3 }),
      ),
      { maxLength: 40, size: 'max' },
    )
    .map((pieces) => Buffer.concat(pieces));

test('a damaged control stream gives the same events however it is cut', async () => {
  const stream = noise(
    '\n%output %0 ',
    '\n%output %',
    '\n%begin 1 2 1\n',
    '\n%end 1 2 1\n',
    '\n%error 1 2 1\n',
    '\n%session-changed ',
    '\\',
    '\\03',
    '\n',
  );
  const read = (pieces: Buffer[]) => {
    const parser = new ControlParser();
    return pieces.flatMap((piece) => [...parser.push(piece)]);
  };
  await fuzz(
    'damaged control mode',
    500,
    fc.property(stream, cuts, (bytes, at) => {
      expect(read(inPieces(bytes, at))).toEqual(read([bytes]));
    }),
  );
});

test('damaged signs are read the same however they are cut, and lose no byte', async () => {
  const stream = noise('\x1b]5379;ours;', '\x1b]5379;', '\x1b', 'exit', '=', '\x07', 'x'.repeat(60));
  const read = (pieces: Buffer[]) => {
    const reader = new SignReader('ours');
    // The padding flushes a sign that was begun.
    const parts = [...pieces, Buffer.alloc(200)].flatMap((piece) => [...reader.read(piece)]);
    const shown = parts.map((part) =>
      Buffer.isBuffer(part) ? part.toString('latin1') : JSON.stringify(part),
    );
    return { shown: shown.join(''), length: parts.reduce((sum, { length }) => sum + length, -200) };
  };
  await fuzz(
    'damaged signs',
    500,
    fc.property(stream, cuts, (bytes, at) => {
      expect(read(inPieces(bytes, at))).toEqual({ ...read([bytes]), length: bytes.length });
    }),
  );
});
