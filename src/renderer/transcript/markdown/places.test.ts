import { expect, test } from 'vitest';
import { linkPlaces, placeIn } from './places';

function linksIn(type: string, value: string) {
  const tree = { type: 'paragraph', children: [{ type, value }] as any[] };
  linkPlaces()(tree);
  expect(tree.children.map((node) => (node.children?.[0] ?? node).value).join('')).toBe(value);
  return tree.children.flatMap(({ url }) => url ?? []);
}

test('a file and line in prose or in code become a link, and a time does not', () => {
  expect(linksIn('text', 'At 10:30, see src/a.ts:12:3 and (Makefile:4-9), not localhost:3000.')).toEqual([
    'src/a.ts:12:3',
    'Makefile:4-9',
  ]);
  expect(linksIn('inlineCode', 'b.py#L7')).toEqual(['b.py#L7']);
});

test.each([
  ['a.ts:12:3', { path: 'a.ts', line: 12, column: 3 }],
  ['Makefile:4-9', { path: 'Makefile', line: 4 }],
  ['/my%20shop/c++.cc#L7-L9', { path: '/my shop/c++.cc', line: 7 }],
  ['file:///a/b.ts', { path: '/a/b.ts' }],
  ['C:/a.ts:2', { path: 'C:/a.ts', line: 2 }],
  ['javascript:alert(1)', undefined],
  ['#heading', undefined],
])('the address %s names %o', (href, place) => {
  expect(placeIn(href)).toEqual(place);
});
