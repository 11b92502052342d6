// Pictures in all three protocols, with odd options and damaged bytes, cut anywhere.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Output } from '@main/terminal/output/output';
import { Framer } from '@main/terminal/screen/framer';
import type { ShellId } from '@shared/ids';
import { screenshot } from '../support/attachments/images';
import { fuzz } from '../support/fuzz';
import { APPEARANCE } from '../support/screen/terminals';
import { cut, jumble, sizes } from './values';

const oneOf = fc.constantFrom;
const PNG = screenshot(30, 40);
const number = oneOf('', '0', '1', '2', '3', '40', '-1', '1.5', '1e3', '999999', '9'.repeat(30), 'x');
const ending = oneOf('\x1b\\', '\x1b\\', '\x1b\\', '\x07', '\x18', '');
const options = (keys: Record<string, fc.Arbitrary<string>>, between: string) =>
  fc.record(keys, { requiredKeys: [] }).map((all) =>
    Object.entries(all)
      .map((pair) => pair.join('='))
      .join(between),
  );

/** Its header, which has its size, is where a changed byte matters. */
const changed = fc
  .tuple(fc.nat(32), fc.nat(255))
  .map(([at, byte]) => Buffer.from(PNG).fill(byte, at, at + 1));
const otherHeader = fc
  .tuple(
    oneOf('GIF89a', 'BM', 'II*\0', 'MM\0*', '\xff\xd8\xff', 'RIFF\0\0\0\0WEBPVP8', '\0\0\0\x1cftypavif'),
    fc.uint8Array({ maxLength: 40, size: 'max' }),
  )
  .map(([magic, rest]) => Buffer.concat([Buffer.from(magic, 'latin1'), rest]));
const data = fc
  .oneof(oneOf(PNG, PNG, PNG.subarray(0, 30), Buffer.alloc(0), Buffer.alloc(12)), changed, otherHeader)
  .map((bytes) => bytes.toString('base64'));

const length = fc.tuple(number, oneOf('', 'px', '%')).map((parts) => parts.join(''));
const iterm = fc
  .tuple(
    oneOf('File=inline=1;', 'File=inline=1;', 'File=', 'MultipartFile=inline=1;', 'FilePart=', 'FileEnd'),
    options({ width: length, height: length, preserveAspectRatio: number, doNotMoveCursor: number }, ';'),
    data,
  )
  .map(([verb, given, bytes]) => `\x1b]1337;${verb}${given}:${bytes}`);
const kitty = fc
  .tuple(
    oneOf(
      'a=T,f=100',
      'a=T,f=100',
      'a=t,f=100',
      'a=T,f=24,s=2,v=2',
      'a=T,o=z,s=1,v=3',
      'a=p',
      'a=d',
      'a=q',
      'm=0',
      'm=1',
    ),
    fc.array(fc.tuple(oneOf(...Array.from('iIcrCsvqmdtU')), number), { maxLength: 3 }),
    data,
  )
  .map(([action, keys, bytes]) => `\x1b_G${[action, ...keys.map((pair) => pair.join('='))].join()};${bytes}`);
const sixel = jumble([
  '~',
  '?',
  '-',
  '$',
  '!',
  '!40~',
  '#1',
  '#1;2;100;0;0',
  '#9999;1;',
  '"1;1;',
  '"1;1;30;40',
  ';',
  '0',
  '77',
  '"1;1;99999;99999',
]).map((body) => `\x1bPq${body}`);
const piece = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.oneof(iterm, kitty, sixel), ending).map((parts) => parts.join('')) },
  { weight: 1, arbitrary: oneOf('text', '漢', '\r\n', '\x1b[99;99H', '\x1b[3;6r', '\x1b[?1049h') },
);

function shown(bytes: Buffer, lengths: number[]) {
  const replies: string[] = [];
  const output = new Output('a' as ShellId, undefined, {
    size: { rows: 12, cols: 40 },
    scrollback: 100,
    appearance: () => ({ ...APPEARANCE, cell: { width: 10, height: 20 } }),
    reply: (text) => replies.push(text),
  });
  try {
    const framer = new Framer();
    for (const range of cut(bytes.length, lengths)) output.write(framer.push(bytes.subarray(...range)));
    const { lines, cursor } = output.screen.text();
    return {
      screen: { lines, cursor },
      replies,
      logged: output.log.end,
      snapshot: Buffer.from(output.snapshot()),
    };
  } finally {
    output.dispose();
  }
}

test('a picture costs the log little, hides no later output, and is the same however it is cut', async () => {
  const property = fc.property(
    fc.noBias(fc.array(piece, { minLength: 1, maxLength: 5 })),
    sizes,
    (pieces, lengths) => {
      const bytes = Buffer.from(`${pieces.join('')}\x18\r\nThe end`);
      const [whole, parted] = [shown(bytes, [Infinity]), shown(bytes, lengths)];
      expect([parted.screen, parted.replies]).toEqual([whole.screen, whole.replies]);
      expect(whole.screen.lines[whole.screen.cursor.row]).toMatch(/^The end/);
      expect(whole.logged).toBeLessThan(pieces.length * 100_000);
      expect(shown(whole.snapshot, [Infinity]).screen).toEqual(whole.screen);
      // A reply is typed into the shell, so it must hold nothing that the output chose but a number.
      for (const reply of whole.replies)
        expect(reply).toMatch(/^\x1b_Gi=\d+(,I=\d+)?;(OK|EINVAL:[\w ,]+)\x1b\\$/);
    },
  );
  await fuzz('pictures', 20, property);
});
