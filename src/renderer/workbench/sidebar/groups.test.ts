import { expect, test } from 'vitest';
import { groupsOf, tabsAfterMove } from './groups';

/** Each pane has a tab named after it. `a` and `b` are agents, with the shells `a1` and `b1` in their worktrees. */
const ids = ['a1', 'x', 'b', 'a', 'b1', 'y'];
const workspace: any = { tabs: ids.map((id) => ({ id, layout: { pane: id } })) };
const app: any = {
  panes: Object.fromEntries(
    ids.map((id) => [id, { view: /^[ab]$/.test(id) ? 'agent' : 'term', provider: null }]),
  ),
  worktrees: [
    { id: 'A', block_ids: ['a', 'a1'] },
    { id: 'B', block_ids: ['b', 'b1'] },
  ],
};
const rowsOf = (tabs: string[]) =>
  groupsOf(app, { tabs: tabs.map((id) => ({ id, layout: { pane: id } })) } as any)
    .map(({ panes }) => panes.join('+'))
    .join(' ');

test("a worktree's panes are together, under its agent, where the first of them is", () => {
  expect(rowsOf(ids)).toBe('a+a1 x b+b1 y');
  expect(groupsOf(app, workspace).map(({ worktree }) => worktree)).toEqual(['A', undefined, 'B', undefined]);
});

test.each([
  ['a', 'x', true, 'x a+a1 b+b1 y'],
  ['a', 'b', true, 'x b+b1 a+a1 y'],
  ['y', 'b1', false, 'a+a1 x y b+b1'],
  ['b1', 'a', false, 'b+b1 a+a1 x y'],
  ['x', 'y', true, 'a+a1 b+b1 y x'],
])('moving %s to %s (after: %s) gives %s', (pane, target, after, rows) => {
  expect(rowsOf(tabsAfterMove(workspace, groupsOf(app, workspace), { pane, target, after } as any))).toBe(
    rows,
  );
});
