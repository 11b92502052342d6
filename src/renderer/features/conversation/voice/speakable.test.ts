import { expect, test } from 'vitest';
import { UTTERANCE_CHARS } from '@shared/api/voice';
import { type Place, readOn } from './speakable';

const whole = (reply: string) => readOn(reply, { offset: 0 }, true).sentences;

const CASES: [string, string, string[]][] = [
  ['sentences', 'It works. Does it? Yes!', ['It works.', 'Does it?', 'Yes!']],
  ['numbers and names', 'Use v1.2 of a.js, e.g. this one.', ['Use v1.2 of a.js, e.g. this one.']],
  ['Chinese', '好了。还有吗？', ['好了。', '还有吗？']],
  ['a code block', 'Run:\n```sh\nrm x. Now.\n\nls\n```\nDone.', ['Run:', 'Done.']],
  ['a block that never closes', 'See.\n~~~\nsecret', ['See.']],
  ['a block in a block', '````md\n```\na\n```\nb\n````\nAfter.', ['After.']],
  [
    'a block in a list or quote',
    '1. Do:\n   ```\n   a\n   ```\n> ```\n> b\n> ```\n- ```\n  c\n  ```',
    ['Do:'],
  ],
  ['indented code', 'Like so:\n\n    a. b\n\n    c\nDone.', ['Like so:', 'Done.']],
  ['an indented part of a list', '- One\n\n    More.\n    - Two', ['One', 'More.', 'Two']],
  ['Windows line ends', 'A.\r\n```\r\nb\r\n```\r\nC.', ['A.', 'C.']],
  ['inline code', 'Call `a. b` in `<div>`, or ```x```. Go.', ['Call a. b in div, or x.', 'Go.']],
  ['emphasis', '**Bold.** _Soft_ ~~old~~ snake_case, 2 * 3', ['Bold.', 'Soft old snake case, 2 * 3']],
  [
    'headings and lists',
    '## Plan ##\n1. First\n- [x] Second\n> Third\n---',
    ['Plan', 'First', 'Second', 'Third'],
  ],
  [
    'links',
    'See [the docs. All](https://a.example/b_(c)) and ![a cat](c.png).',
    ['See the docs. All and a cat.'],
  ],
  ['references', 'See [this][1].[^2]\n\n[1]: https://a.example', ['See this.']],
  [
    'addresses',
    'At https://a.example/b?c=d. Or <http://b.example>, **www.c.example**.',
    ['At a link.', 'Or a link, a link.'],
  ],
  ['a table', '| File | Size |\n|---|--:|\n| a | 2 |', ['File, Size', 'a, 2']],
  ['HTML, emoji and escapes', '✅ A<br>b &amp; c\\_d 🎉', ['A b & c d']],
  ["a voice's own commands", 'Hi [[volm 0]] there\u0000\u0001', ['Hi volm 0 there']],
];

test.each(CASES)('%s are read as a person would', (_name, reply, sentences) => {
  expect(whole(reply)).toEqual(sentences);
});

test.each(CASES)('%s are read the same when they come a character at a time', (_name, reply, sentences) => {
  const heard: string[] = [];
  let place: Place = { offset: 0 };
  for (let length = 0; length <= reply.length + 1; length++) {
    const read = readOn(reply.slice(0, length), place, length > reply.length);
    heard.push(...read.sentences);
    place = read.place;
  }
  expect(heard).toEqual(sentences);
});

test('a sentence is given as soon as it has ended, and no sooner', () => {
  expect(readOn('One. Two is 2.', { offset: 0 }, false).sentences).toEqual(['One.']);
});

test('a sentence that never ends is cut between words, and none is lost', () => {
  const reply = 'word '.repeat(1000).trim();
  const parts = whole(reply);
  expect(parts.join(' ')).toBe(reply);
  expect(Math.max(...parts.map(({ length }) => length))).toBeLessThanOrEqual(UTTERANCE_CHARS);
});
