import { expect, test } from 'vitest';
import { mergedDraft } from './draft';

const draft = (text: string, files = '') => ({
  text,
  attachments: files.split('').map((name) => ({ id: name, name })),
});

test.for([
  ['a', 'a b', 'a', 'a b'],
  ['a', 'a', '', ''],
  ['a', 'a b', '', ' b'],
  ['a', '', 'a b', ' b'],
  ['', 'mine', 'theirs', 'theirs\n\nmine'],
  ['a', 'a b c', 'a b', 'a b c'],
  ['a b', 'A b', 'a B', 'a B\n\nA b'],
] as const)('from %j, the drafts %j and %j become %j', ([base, mine, theirs, merged]) => {
  expect(mergedDraft(draft(base), draft(mine), draft(theirs)).text).toBe(merged);
});

test('a file that either side added is kept, and one that either removed is not', () => {
  expect(mergedDraft(draft('', 'abc'), draft('', 'bcx'), draft('', 'acy'))).toEqual(draft('', 'cxy'));
});
