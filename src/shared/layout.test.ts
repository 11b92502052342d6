import { expect, test } from 'vitest';
import { PaneId } from './ids';
import {
  arrange,
  insertBeside,
  keepPanes,
  type Layout,
  putBack,
  MIN_RATIO,
  neighbour,
  panesOf,
  swapPanes,
  withRatio,
} from './layout';

const [a, b, c] = [PaneId.parse('a'), PaneId.parse('b'), PaneId.parse('c')];
/** `a` on the left, and `b` above `c` on the right. */
const three = insertBeside(insertBeside({ pane: a }, a, 'right', b), b, 'bottom', c);

test.each([
  ['left', { x: 0, y: 0, width: 0.5, height: 1 }],
  ['right', { x: 0.5, y: 0, width: 0.5, height: 1 }],
  ['top', { x: 0, y: 0, width: 1, height: 0.5 }],
  ['bottom', { x: 0, y: 0.5, width: 1, height: 0.5 }],
] as const)('a pane added at the %s takes that half', (edge, rect) => {
  expect(arrange(insertBeside({ pane: a }, a, edge, b)).rects.get(b)).toEqual(rect);
});

test("a removed pane's sibling takes its space", () => {
  expect(arrange(keepPanes(three, (pane) => pane !== b)!).rects.get(c)).toEqual({
    x: 0.5,
    y: 0,
    width: 0.5,
    height: 1,
  });
  expect(keepPanes(three, () => false)).toBeUndefined();
});

test('swapping exchanges two panes and moves no divider', () => {
  const swapped = swapPanes(three, a, c);
  expect(panesOf(swapped)).toEqual([c, b, a]);
  expect(arrange(swapped).dividers).toEqual(arrange(three).dividers);
});

test('a divider is moved by its path, never out of reach, and an unknown path changes nothing', () => {
  expect(arrange(withRatio(three, '1', 0)).dividers).toMatchObject([
    { path: '', axis: 'row', ratio: 0.5 },
    { path: '1', axis: 'column', ratio: MIN_RATIO },
  ]);
  expect(withRatio(three, '010', 0.3)).toEqual(three);
});

const row = (first: Layout, second: Layout, ratio = 0.5): Layout => ({ axis: 'row', ratio, first, second });
const [p, q, r, s] = ['p', 'q', 'r', 's'].map((pane) => ({ pane: PaneId.parse(pane) }));

test('dividers give way so that every pane keeps its least size', () => {
  const { rects } = arrange(row(row(p, q, 0.1), r, 0.1), { width: 1000, height: 500 });
  expect([...rects.values()].map(({ width }) => Math.round(width * 1000))).toEqual([150, 150, 700]);
});

test('a pane is put back beside what is left of its neighbours, whatever has been added since', () => {
  const former = row(p, row(q, r), 0.3);
  expect(putBack(row(s, row(q, r, 0.8)), former, p.pane)).toEqual(row(s, row(p, row(q, r, 0.8), 0.3)));
  expect(putBack(row(r, s), former, p.pane)).toEqual(row(row(p, r, 0.3), s));
  expect(putBack(s, former, p.pane)).toEqual(row(s, p));
});

test('the neighbour is the pane that shares most of the edge', () => {
  expect(neighbour(withRatio(three, '1', 0.7), a, 'right')).toBe(b);
  expect(neighbour(withRatio(three, '1', 0.3), a, 'right')).toBe(c);
  expect([neighbour(three, c, 'top'), neighbour(three, c, 'left'), neighbour(three, a, 'top')]).toEqual([
    b,
    a,
    undefined,
  ]);
});
