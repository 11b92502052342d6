import { expect, test } from 'vitest';
import { followLines } from './follow';

const BEFORE = 'start\nif (a) {\n  one();\n  two();\n}\nend\n';

test.for([
  ['lines are added above', `new\nnew\n${BEFORE}`, [5, 6]],
  ['they are indented, with other line ends', BEFORE.replaceAll('\n', '\r\n\t'), [3, 4]],
  ['they move to the end', 'start\nif (a) {\n}\nend\none();\ntwo();\n', [5, 6]],
  ['a line comes between them', BEFORE.replace('  two', '  more();\n  two'), [3, 5]],
  ['one of them is rewritten', BEFORE.replace('one', 'first'), [4, 4]],
  ['both are rewritten', BEFORE.replace('one', 'first').replace('two', 'second'), undefined],
  ['the file is emptied', '', undefined],
] as const)('two lines are followed when %s', ([, now, place]) => {
  expect(followLines(BEFORE, now, 3, 4)).toEqual(place);
});

test('a line is not taken for its twin, nor a range for the brace that is left of it', () => {
  expect(followLines('a\nreturn;\nb\nreturn;\n', 'a\nb\nreturn;\n', 2, 2)).toBeUndefined();
  expect(followLines('a\nreturn;\nb\nc\n', 'a\nfixed;\nb\nc\nd\nreturn;\n', 2, 2)).toBeUndefined();
  expect(followLines(BEFORE, 'start\nwhile (b) {\n}\nend\n', 2, 5)).toBeUndefined();
});
