// The hooks' marks, among output that is nearly one, and cut anywhere.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Mark, MarkReader } from '@main/terminal/hooks/marks';
import { Framer } from '@main/terminal/screen/framer';
import { fuzz } from '../support/fuzz';
import { cut, sizes } from './values';

const mark = (letter: string, text = '', nonce = 'ours') => `\x1b]133;${letter};tandem=${nonce};${text}\x07`;
const encode = (text: string) =>
  text.replaceAll('%', '%25').replaceAll('\n', '%0A').replaceAll('\x07', '%07').replaceAll('\x1b', '%1B');
const inHex = (one: string) => `%u${one.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** As a shell's output is read: through the framer, and then for marks. */
function read(bytes: Buffer, lengths: number[]): { shown: Buffer; marks: Mark[] } {
  const [framer, reader] = [new Framer(), new MarkReader('ours')];
  const parts: (Buffer | Mark)[] = [];
  for (const piece of cut(bytes.length, lengths))
    parts.push(...reader.read(framer.push(bytes.subarray(...piece))));
  parts.push(...reader.read(framer.flush()));
  return {
    shown: Buffer.concat(parts.filter((part) => Buffer.isBuffer(part))),
    marks: parts.filter((part): part is Mark => !Buffer.isBuffer(part)),
  };
}

test('marks come out whole and in order, and all other output is left as it was', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a;%漢\n\x07\x1b'.split(''), '%0A', ';tandem=ours;') });
  const other = fc.constantFrom(
    'text',
    '漢',
    '\x1b',
    '\x1b[1',
    '\x1b]0;title',
    '\x07',
    '\x1b]133;A\x07',
    mark('C', 'ls', 'theirs'),
    'A;tandem=ours;',
  );
  const piece = fc.oneof(
    other.map((raw) => ({ raw, mark: undefined })),
    text.map((command) => ({ raw: mark('C', encode(command)), mark: { kind: 'start', command } })),
    // As PowerShell writes them.
    text.map((command) => ({
      raw: mark('C', command.replaceAll(/[^ -$&-~]/g, inHex)).replace('\x07', '\x1b\\'),
      mark: { kind: 'start', command },
    })),
    // One that was cut off costs nothing of the next.
    fc.constant({ raw: mark('C', 'cut').slice(0, -1) + mark('P'), mark: { kind: 'continuation' } }),
    fc.tuple(fc.nat(255), text).map(([status, cwd]) => ({
      raw: mark('D', `${status};${encode(cwd)}`),
      mark: { kind: 'end', status, cwd },
    })),
  );
  const property = fc.property(fc.array(piece), sizes, (pieces, lengths) => {
    const { shown, marks } = read(Buffer.from(pieces.map(({ raw }) => raw).join('')), lengths);
    expect(marks).toEqual(pieces.flatMap((each) => each.mark ?? []));
    expect(shown.toString()).toBe(pieces.map((each) => (each.mark ? '' : each.raw)).join(''));
  });
  await fuzz('marks', 1000, property);
});

test('no bytes forge a mark, are lost, or keep the next mark from being read', async () => {
  const fragments = ['\x1b]133;', 'D', ';tandem=', 'our', ';', '\x07', '\x1b', '\x1bP', '\x9d', '\xe2'].map(
    (text) => Buffer.from(text, 'latin1'),
  );
  const noise = fc.array(fc.oneof(fc.constantFrom(...fragments), fc.uint8Array({ maxLength: 4 })), {
    maxLength: 30,
    size: 'max',
  });
  const property = fc.property(noise, sizes, (pieces, lengths) => {
    const bytes = Buffer.concat(pieces);
    expect(read(Buffer.concat([bytes, Buffer.from(mark('B', '0'))]), lengths)).toEqual({
      shown: bytes,
      marks: [{ kind: 'prompt', status: 0 }],
    });
  });
  await fuzz('noise before a mark', 1000, property);
});
