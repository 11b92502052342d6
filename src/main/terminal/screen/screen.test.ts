import { expect, test } from 'vitest';
import { APPEARANCE, openScreen, openView } from '@test/support/screen/terminals';

test.each(['✅', '漢', '👍🏽', '❤️', '👩‍💻'])('a bar after %s is in column 3', (wide) => {
  const { screen, print } = openScreen();
  print(`${wide}|\b`);
  expect(screen.text().lines[0]).toBe(`${wide}|`);
  expect(screen.text().cursor).toEqual({ row: 0, col: 2 });
});

test.each([
  ['\x1b[5n', '\x1b[0n'],
  ['ab\x1b[6n', '\x1b[1;3R'],
  ['\x1b[?6n', '\x1b[?1;1R'],
  ['\x1b[c', '\x1b[?62;4;22c'],
  ['\x1b[>c', '\x1b[>0;276;0c'],
  ['\x1b[>q', expect.stringContaining('xterm.js')],
  ['\x1b[4$p', '\x1b[4;2$y'],
  ['\x1b[?2004h\x1b[?2004$p', '\x1b[?2004;1$y'],
  ['\x1bP$qr\x1b\\', '\x1bP1$r1;5r\x1b\\'],
  ['\x1b[>5u\x1b[?u', '\x1b[?5u'],
  ['\x1b[14t', '\x1b[4;85;170t'],
  ['\x1b[16t', '\x1b[6;17;9t'],
  ['\x1b[18t', '\x1b[8;5;20t'],
  ['\x1b[?996n', '\x1b[?997;1n'],
  ['\x1b]11;#ffffff\x07\x1b[?996n', '\x1b[?997;2n'],
  ['\x1b]10;?\x07', '\x1b]10;rgb:d0d0/d1d1/d2d2\x1b\\'],
  ['\x1b]11;?\x1b\\', '\x1b]11;rgb:1010/1111/1212\x1b\\'],
  ['\x1b]12;?\x07', '\x1b]12;rgb:ffff/8888/0000\x1b\\'],
  ['\x1b]10;#000000;?\x07', '\x1b]11;rgb:1010/1111/1212\x1b\\'],
  ['\x1b]4;3;?\x07', '\x1b]4;3;rgb:0000/0000/3333\x1b\\'],
  ['\x1b]4;67;?\x07', '\x1b]4;67;rgb:5f5f/8787/afaf\x1b\\'],
  ['\x1b]4;255;?\x07', '\x1b]4;255;rgb:eeee/eeee/eeee\x1b\\'],
  ['\x1b]4;3;#123456;3;?\x07', '\x1b]4;3;rgb:1212/3434/5656\x1b\\'],
  ['\x1b]4;3;#123456\x07\x1b]104\x07\x1b]4;3;?\x07', '\x1b]4;3;rgb:0000/0000/3333\x1b\\'],
])('%j is answered once by the screen, and never in a replay or by a view', (query, answer) => {
  const live = openScreen();
  live.print(query);
  expect(live.replies).toEqual([answer]);

  const replayed = openScreen();
  replayed.screen.replay(Buffer.from(query));
  expect(replayed.replies).toEqual([]);

  const [muted, unmuted] = [openView(), openView(undefined, 0, { muted: false })];
  muted.write(query);
  unmuted.write(query);
  expect(muted.answers).toEqual([]);
  expect(unmuted.answers).toHaveLength(1);
});

test('the title is never reported, since a program could have chosen it', () => {
  const { replies, print } = openScreen();
  print('\x1b]0;date\x07\x1b[20t\x1b[21t');
  expect(replies).toEqual([]);
});

test('only a program that asked is told of a new appearance', () => {
  const appearance = { ...APPEARANCE };
  const { screen, replies, print } = openScreen(undefined, 0, appearance);
  screen.appearanceChanged();
  print('\x1b[?2031h');
  Object.assign(appearance, { foreground: '#000000', background: '#ffffff' });
  screen.appearanceChanged();
  expect(replies).toEqual(['\x1b[?997;2n']);
});

test('listeners run at their place in live output, and not in a replay', () => {
  const { screen, print } = openScreen();
  const heard: string[] = [];
  screen.onOsc(133, (data) => heard.push(`${data} after ${screen.cursorLine()}`));
  screen.onTitle((title) => heard.push(title));
  screen.onBell(() => heard.push('bell'));
  const output = '$\x1b]133;B\x07 ls\x1b]2;title\x07\x07\r\n';
  screen.replay(Buffer.from(output));
  print(output);
  expect(heard).toEqual(['B after $', 'title', 'bell']);
});

test('text gives the rows, after as much scrollback as was asked for and exists', () => {
  const { screen, print } = openScreen({ rows: 2, cols: 4 });
  print('a\r\nb  \r\nc\r\nfull');
  expect(screen.text()).toEqual({
    lines: ['c', 'full'],
    cursor: { row: 1, col: 3 },
    rows: 2,
    cols: 4,
    alternate: false,
  });
  expect(screen.text(1).lines).toEqual(['b', 'c', 'full']);
  expect(screen.text(99).lines).toEqual(['a', 'b', 'c', 'full']);
  screen.setScrollback(1);
  expect(screen.text(99).lines).toEqual(['b', 'c', 'full']);
  print('\x1b[?1049h\x1b[Hvi');
  expect(screen.text(99)).toMatchObject({ lines: ['vi', ''], alternate: true });
});

test("the cursor's line joins the wrapped rows above and below it", () => {
  const { screen, print } = openScreen({ rows: 5, cols: 5 });
  print('one\r\nPass for 漢字語: \x1b[A');
  expect(screen.cursorLine()).toBe('Pass for 漢字語:');
});

test('modes follow the program', () => {
  const { screen, print, replies } = openScreen();
  expect(screen.modes).toEqual({
    alternate: false,
    bracketedPaste: false,
    applicationCursor: false,
  });
  print('\x1b[?u\x1b[?1049;2004;1h\x1b[>3u\x1b[?u');
  expect(screen.modes).toEqual({
    alternate: true,
    bracketedPaste: true,
    applicationCursor: true,
  });
  // Its answers when asked for the kitty keyboard's flags, before and after.
  expect(replies).toEqual(['\x1b[?0u', '\x1b[?3u']);
});

test('a mark follows its line into the scrollback, until that is trimmed', () => {
  const { screen, print } = openScreen({ rows: 2, cols: 10 }, 2);
  print('\n');
  const mark = screen.mark();
  expect(mark.line).toBe(1);
  print('\n\n\n');
  expect(mark.line).toBe(-2);
  print('\n');
  expect(mark.line).toBeUndefined();
});
