/** Generates output that uses nearly everything xterm understands, with numbers that suit a tiny terminal. */
import * as fc from 'fast-check';

const pick = (...options: string[]) => fc.constantFrom(...options);
const words = (list: string) => pick(...list.split(' '));
const concat = (...parts: (string | fc.Arbitrary<string | number>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(''));
const csi = (...parts: Parameters<typeof concat>) => concat('\x1b[', ...parts);
const osc = (...parts: Parameters<typeof concat>) =>
  concat('\x1b]', ...parts, pick('\x07', '\x1b\\', '\x9c'));
const count = words(' 0 1 1 2 2 3 4 5 7 11 99');

const text = fc.oneof(
  pick('a', 'q', ' ', 'lqk', '#[]|', 'hello world', 'x'.repeat(23)),
  words(
    '漢 漢字語 é ─ ✅ 👍 👍🏽 🏽 ❤ ❤\ufe0f \ufe0f 👩\u200d💻 \u200d 🇯 🇯🇵 e\u0301 \u0301 \u1112\u1161\u11ab \u0600 \xad',
  ),
);

const pen = fc.oneof(
  csi(words(' 0 1 2 3 5 7 8 9 22 27 39 49 53 31 42 95 104 38;5;200 48;5;3 38;2;1;2;3 48:2::9:8:7'), 'm'),
  csi(words('4 4:3 4:0 21 24 58;5;9 58:2::4:5:6 59 1;4;33;44'), 'm'),
  csi(words('0 1'), '"q'),
  osc('8;', words('; ; ;https://a.test/;x id=1;https://b.test/')),
);

const movement = fc.oneof(
  pick('\r\n', '\r\n', '\r\n\r\n\r\n', '\n', '\r', '\b', '\t', '\v', '\x1bD', '\x1bE', '\x1bM'),
  csi(count, words('A B C D E F G I Z ` a d e')),
  csi(count, ';', count, words('H f')),
);

const editing = fc.oneof(
  {
    weight: 4,
    arbitrary: csi(count, pick('@', 'L', 'M', 'P', 'S', 'T', '^', 'X', 'b', ' @', ' A', "'}", "'~")),
  },
  { weight: 3, arbitrary: csi(pick('', '', '?'), words(' 1 2'), words('J K K')) },
  { weight: 1, arbitrary: words('\x1b[3J \x1b#8 \x1b[b') },
);

const modes = fc.oneof(
  csi('?', words('1 6 7 9 25 45 66 1000 1002 1003 1004 1006 1016 2004 2026'), words('h l')),
  csi('?', words('6 7 47 1047 1048 1049 1049'), words('h l')),
  csi(words('4 20'), words('h l')),
  csi(count, ';', count, 'r'),
  words('\x1b7 \x1b8 \x1b[s \x1b[u \x1b= \x1b> \x1bH \x1b[g \x1b[3g \x1b[!p \x1bc'),
  fc.oneof(concat('\x1b', words('( ) * +'), words('0 A B 4 K')), words('\x0e \x0f \x1bn \x1bo')),
  fc.oneof(csi(words('> < ='), count, 'u'), csi(count, ' q')),
);

const strings = fc.oneof(
  osc(words('0 1 2'), ';', pick('', 'title', '題 👍')),
  csi(words('22 23'), words(' ;1 ;2'), 't'),
  osc(words('4;1;#123456 4;200;rgb:a/b/c;3;? 10;#fff;? 11;? 12;#010203 104 104;1 110 111 112 133;A')),
  words(
    '\x1b[6n \x1b[c \x1b[?u \x1b[14t \x1bP$qm\x1b\\ \x1b_Gi=1;AAAA\x1b\\ \x1bXnote\x1b\\ \x9b1m \x9d2;eight\x9c',
  ),
  // Left unfinished, for whatever comes next to finish or abandon.
  words('\x1b \x1b[ \x1b[3 \x1b( \x1b]2;open \x1bP \x1b_ \x1b^ \x18 \x07 \x7f \0'),
);

const token = fc.oneof(
  { weight: 8, arbitrary: text },
  { weight: 3, arbitrary: pen },
  { weight: 4, arbitrary: movement },
  { weight: 2, arbitrary: editing },
  { weight: 3, arbitrary: modes },
  { weight: 1, arbitrary: strings },
);

export const stream = fc.array(token, { maxLength: 60, size: 'max' }).map((tokens) => tokens.join(''));

export const smallSize = fc.record({
  rows: fc.integer({ min: 1, max: 6 }),
  cols: fc.integer({ min: 2, max: 18 }),
});
