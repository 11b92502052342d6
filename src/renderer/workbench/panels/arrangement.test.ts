import { expect, test } from 'vitest';
import {
  type Arrangement,
  keptInside,
  layOut,
  withAbsentFirst,
  withChanged,
  withEdgeSize,
  withOpened,
} from './arrangement';

test('a third panel does not close one that holds a shell', () => {
  const two = withOpened(withOpened([], 'terminal'), 'git');
  const open = withOpened(two, 'files', ['terminal']).filter((slot) => slot.open);
  expect(open.map(({ id }) => id)).toEqual(['terminal', 'files']);
});
import { readHunks } from '../../features/git/hunks';

const opened = (...ids: string[]) => ids.reduce<Arrangement>(withOpened, []);
const openIn = (slots: Arrangement) =>
  slots.filter(({ open }) => open).map(({ id, place }) => `${id} ${place}`);

test('a third panel closes the oldest, which comes back where it was', () => {
  const third = withOpened(withChanged(opened('a', 'b'), 'a', { place: 'left' }), 'c');
  expect(openIn(third)).toEqual(['b right', 'c right']);
  expect(openIn(withOpened(third, 'a'))).toEqual(['c right', 'a left']);
  expect(withOpened(third, 'b')).toBe(third);
});

test('a panel that is absent gives way before one on show, and keeps its place', () => {
  const slots = withAbsentFirst(withChanged(opened('a', 'b'), 'b', { place: 'left' }), (id) => id !== 'b');
  expect(openIn(slots)).toContain('b left');
  expect(openIn(withOpened(slots, 'c'))).toEqual(['a right', 'c right']);
  expect(openIn(withOpened(withOpened(slots, 'c'), 'b'))).toEqual(['c right', 'b left']);
});

test('with no panel the body is the whole pane, and two at one edge share it', () => {
  expect(layOut([]).body).toEqual({ x: 0, y: 0, width: 1, height: 1 });
  expect(layOut(withEdgeSize(opened('a', 'b'), 'right', 0.25)).placed.map(({ rect }) => rect)).toEqual([
    { x: 0.75, y: 0, width: 0.25, height: 0.5 },
    { x: 0.75, y: 0.5, width: 0.25, height: 0.5 },
  ]);
});

test('panels leave the body some room, and never leave the pane', () => {
  const wide = withChanged(withEdgeSize(opened('a', 'b'), 'right', 1), 'a', { place: 'left' });
  expect(layOut(wide).body.width).toBeCloseTo(0.2);
  expect(keptInside({ x: 0.9, y: -1, width: 0.5, height: 0 })).toEqual({
    x: 0.5,
    y: 0,
    width: 0.5,
    height: 0.2,
  });
});

test("a hunk's line is that of its first change in the new file", () => {
  const hunks = readHunks(
    '@@ -1,2 +1,3 @@\n a\n+b\n c\n@@ -20,3 +21,2 @@ x +9\n d\n e\n-f\n@@ -30 +0,0 @@\n-g',
  );
  expect(hunks.map(({ line }) => line)).toEqual([2, 23, 1]);
});
