import * as fc from 'fast-check';
import { getNodeValue } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { removeKey, setKey } from './edit';
import { parseJsonc } from './syntax';

test.each([
  ['an empty file', '', '{\n  "b": 2\n}\n'],
  ['a file of comments', '// mine', '// mine\n{\n  "b": 2\n}\n'],
  ['one line', '{"a":1}', '{"a":1, "b": 2}'],
  ['a trailing comment', '{\n\t"a": 1 // why\n}', '{\n\t"a": 1, // why\n\t"b": 2\n}'],
  ['a trailing comma and CRLF', '{\r\n    "a": 1,\r\n}', '{\r\n    "a": 1,\r\n    "b": 2,\r\n}'],
  ['the key already', '{ "b" :  1 /* why */ }', '{ "b" :  2 /* why */ }'],
  ['the key twice', '{\n  "b": 0,\n  "b": 1\n}', '{\n  "b": 2\n}'],
])('setting a key follows the manner of %s', (_name, before, after) => {
  expect(setKey(before, 'b', 2)).toBe(after);
});

test('removing a key takes its line and its comma, and no comment', () => {
  expect(removeKey('{\n  "a": 1, // one\n  // two\n  "b": 2\n}', 'b')).toBe(
    '{\n  "a": 1 // one\n  // two\n}',
  );
});

test('a list on several lines is edited in place', () => {
  const before = '{"a": [\n  "x", // ex\n  "y",\n  "z" // zed\n]}';
  expect(setKey(before, 'a', ['x', 'z'])).toBe('{"a": [\n  "x", // ex\n  "z" // zed\n]}');
  expect(setKey(before, 'a', ['x', 'y', 'z', 'w'])).toBe(before.replace('"z" // zed', '"z", // zed\n  "w"'));
});

test('any edit to any layout changes one key and keeps every comment', async () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const value = fc.oneof(fc.integer(), fc.array(fc.constantFrom('x', 'y', ',"}'), { maxLength: 4 }));
  const gaps = fc.array(fc.constantFrom('', ' ', '\n', '\r\n  ', '/* NOTE, */', ' // NOTE }\n'), {
    minLength: 40,
    maxLength: 40,
  });
  const valuesOf = (text: string) => {
    const { root, fault } = parseJsonc(text);
    expect(fault, text).toBeUndefined();
    return { ...getNodeValue(root!) };
  };
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(key, value)),
      fc.boolean(),
      gaps,
      key,
      value,
      (entries, trailing, spacing, name, next) => {
        let used = 0;
        const gap = () => spacing[used++ % spacing.length]!;
        const items = (parts: string[]) =>
          parts.map((part) => gap() + part + gap()).join(',') +
          (trailing && parts.length > 0 ? ',' : '') +
          gap();
        const spell = (one: number | string[]) =>
          Array.isArray(one) ? `[${items(one.map((item) => JSON.stringify(item)))}]` : one;
        const before = `${gap()}{${items(entries.map(([k, v]) => `"${k}"${gap()}:${gap()}${spell(v)}`))}}${gap()}`;
        const { [name]: _old, ...others } = valuesOf(before);
        const [set, removed] = [setKey(before, name, next), removeKey(before, name)];
        expect(valuesOf(set)).toEqual({ ...others, [name]: next });
        expect(valuesOf(removed)).toEqual(others);
        for (const after of [set, removed]) expect(after.match(/NOTE/g)).toEqual(before.match(/NOTE/g));
      },
    ),
    { numRuns: 1000, seed: 1 },
  );
});
