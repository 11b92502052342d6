import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOf, valueOf } from './field-text';

test('any list survives being shown as lines', async () => {
  const item = fc.string({ unit: fc.constantFrom('a', ' ', '"', '\\', '\n', '\r', '\t') });
  await fc.assert(
    fc.property(fc.array(item), (list) => {
      expect(valueOf(textOf(list), 'array')).toEqual(list);
    }),
    { seed: 1 },
  );
});

test('an empty number field is not zero', () => {
  expect(valueOf(' ', 'integer')).toBe('');
});
