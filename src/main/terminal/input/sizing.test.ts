import { expect, test } from 'vitest';
import { Sizing } from './sizing';

function openSizing() {
  const shell = { rows: 0 };
  return { shell, sizing: new Sizing(({ rows }) => (shell.rows = rows)), first: {}, second: {} };
}

const size = (rows: number) => ({ rows, cols: 80 });

test('the showing view that last had focus sets the size, and another that appears does not', () => {
  const { shell, sizing, first, second } = openSizing();
  sizing.show(first, size(10));
  sizing.show(second, size(20));
  expect(shell.rows).toBe(10);
  sizing.focus(second);
  sizing.show(first, size(11));
  expect(shell.rows).toBe(20);
  sizing.hide(second);
  expect(shell.rows).toBe(11);
  sizing.show(second, size(21));
  expect(shell.rows).toBe(21);
});

test('with no view showing, the last explicit resize stands', () => {
  const { shell, sizing, first } = openSizing();
  sizing.request(size(30));
  sizing.show(first, size(10));
  expect([shell.rows, sizing.byView]).toEqual([10, true]);
  sizing.hide(first);
  expect([shell.rows, sizing.byView]).toEqual([30, false]);
});

test('with no explicit resize, hiding the last view changes nothing', () => {
  const { shell, sizing, first } = openSizing();
  sizing.show(first, size(10));
  sizing.hide(first);
  expect(shell.rows).toBe(10);
});
