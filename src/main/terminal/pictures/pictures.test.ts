import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import type { ShellId } from '@shared/ids';
import { PICTURE_BYTES, pictureIn, PICTURES_KEPT_BYTES } from '@shared/pictures';
import { screenshot } from '@test/support/attachments/images';
import { APPEARANCE } from '@test/support/screen/terminals';
import { scratchFolder } from '@test/support/system/scratch';
import { Output } from '../output/output';
import { Framer } from '../screen/framer';

const SIZE = { rows: 12, cols: 40 };
/** Ten cells by four. */
const PNG = screenshot(100, 80);
const iterm = (options = '', file = PNG) =>
  `\x1b]1337;File=inline=1${options}:${file.toString('base64')}\x07`;
const kitty = (keys: string, bytes = PNG) => `\x1b_G${keys};${bytes.toString('base64')}\x1b\\`;
const SIXEL = `\x1bPq"1;1;100;78#1;2;100;0;0${'#1!100~-'.repeat(13)}\x1b\\`;

function open() {
  const replies: string[] = [];
  const appearance = () => ({ ...APPEARANCE, cell: { width: 10, height: 20 } });
  const output = new Output('a' as ShellId, undefined, {
    size: SIZE,
    scrollback: 100,
    appearance,
    reply: (text) => replies.push(text),
  });
  onTestFinished(() => output.dispose());
  const framer = new Framer();
  const rows = () =>
    output.screen
      .linkedRuns()
      .map(({ row, col, length, link }) => ({ y: row, x: col, length, ...pictureIn(link)! }));
  return {
    output,
    replies,
    rows,
    print: (text: string | Buffer) => output.write(framer.push(Buffer.from(text))),
    text: () => output.screen.text().lines.join('\n').trimEnd(),
    picture: () => output.pictures.find(rows()[0]!.id),
  };
}

test.for([
  ['sixel', SIXEL, '[picture]\n\n\n\nafter'],
  ["iTerm2's", iterm(), '[picture]\n\n\n          after'],
  [
    "iTerm2's, in cells",
    iterm(';width=20;height=2;preserveAspectRatio=0'),
    `[picture]\n${' '.repeat(20)}after`,
  ],
  ["iTerm2's, too wide", `${iterm(';width=800px')}\r\n`, `\n\n\n\n\n\n\n\n\n\n\nafter`],
  [
    "iTerm2's, in parts",
    `\x1b]1337;MultipartFile=inline=1\x07${PNG.toString('base64').replaceAll(/.{1,200}/g, '\x1b]1337;FilePart=$&\x07')}\x1b]1337;FileEnd\x07`,
    '[picture]\n\n\n          after',
  ],
  [
    "kitty's, in chunks",
    kitty('a=T,f=100,m=1', PNG.subarray(0, 50)) + kitty('m=0', PNG.subarray(50)),
    '[picture]\n\n\n          after',
  ],
  ["kitty's, with the cursor left", `\n${kitty('a=T,f=100,C=1')}\x1b[A`, 'after\n[picture]'],
])('%s takes its cells however it is cut, and a late viewer agrees', async ([, sequence, screen]) => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 9000 }), (piece) => {
      const { output, print, text, rows, picture } = open();
      const bytes = Buffer.from(`${sequence}after`);
      for (let at = 0; at < bytes.length; at += piece) print(bytes.subarray(at, at + piece));
      expect(text()).toBe(screen);
      expect(picture()).toMatchObject({ width: 100 });
      expect(output.log.end).toBeLessThan(2000);
      const late = open();
      late.print(output.snapshot());
      expect([late.text(), late.rows()]).toEqual([screen, rows()]);
    }),
    { seed: 1, numRuns: 6 },
  );
});

test("a sixel picture has its pixels, and chafa's in each protocol is shown", async () => {
  const { print, picture } = open();
  print(SIXEL);
  expect([...inflateSync(await picture()!.data).subarray(0, 4)]).toEqual([255, 0, 0, 255]);
  const file = `${scratchFolder()}/a.png`;
  writeFileSync(file, PNG);
  for (const format of ['sixels', 'iterm', 'kitty']) {
    const shell = open();
    shell.print(execFileSync('chafa', ['-f', format, '-s', '20x5', file]));
    expect((await shell.picture()!.data).length).toBeGreaterThan(100);
  }
});

test("kitty's queries, placements and deletions are answered, and it is refused a file", () => {
  const { print, replies, rows, text } = open();
  print(
    `${kitty('a=q,i=1,s=1,v=1,f=24', Buffer.alloc(3))}${kitty('a=q,i=2,t=f', Buffer.from('/etc/passwd'))}\x1b[c`,
  );
  expect(replies).toEqual([
    '\x1b_Gi=1;OK\x1b\\',
    expect.stringMatching(/^\x1b_Gi=2;EINVAL:/),
    '\x1b[?62;4;22c',
  ]);
  print(`${kitty('a=t,f=100,i=7,q=1')}one \x1b_Ga=p,i=7,c=5,r=1,q=1\x1b\\ two`);
  expect(rows()).toMatchObject([{ x: 4, length: 5 }]);
  print('\x1b_Ga=d,d=i,i=7\x1b\\!');
  expect([rows(), text(), replies.length]).toEqual([[], 'one       two!', 3]);
});

test('a picture that is broken, abandoned or too large costs no other output', () => {
  const { print, text, rows } = open();
  print(`${iterm('', Buffer.from('nothing')).slice(0, -1)}\x1b[mone\r\n`);
  print(`${iterm('', Buffer.alloc(PICTURE_BYTES + 1))}\r\n`);
  print('\x1bPq"1;1;9000;9000#1~\x1b\\\r\n');
  print(`${kitty('a=T,s=2,v=2', Buffer.alloc(3))}\r\ntwo`);
  expect(text().replaceAll('\n', '')).toMatch(
    /^one(\[A picture is not shown: it is too large\]){2}.*not of the size.*two$/,
  );
  expect(rows()).toEqual([]);
});

test('the oldest pictures of all shells go first, and Erase takes them too', () => {
  const [first, second] = [open(), open()];
  first.print(iterm());
  const side = 1024;
  const large = kitty(`a=T,s=${side},v=${side},c=2,r=1`, randomBytes(4 * side * side));
  for (let sent = 0; sent < PICTURES_KEPT_BYTES; sent += 4 * side * side) {
    expect(first.picture()).toBeDefined();
    second.print(`\r${large}`);
  }
  expect(first.picture()).toBeUndefined();
  const { id } = second.rows()[0]!;
  expect([first, second].map(({ output }) => output.pictures.find(id) !== undefined)).toEqual([false, true]);
  second.output.erase(Buffer.from('\x1b[2J'));
  expect(second.output.pictures.find(id)).toBeUndefined();
});
