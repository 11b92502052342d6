import { expect, onTestFinished, test, vi } from 'vitest';
import { plainText } from './plain-text';

test.each([
  ['repeats', 'x\x1b[50b\r'.repeat(400)],
  ['inserted lines', '\x1b[99L'.repeat(400)],
  ['cleared pages', 'a\bb\x1bc'.repeat(20)],
])('making text of %s lets other work run meanwhile', async (_, output) => {
  // Each look at the clock finds a millisecond gone, whatever the machine's speed.
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  onTestFinished(() => clock.mockRestore());
  const order: string[] = [];
  setImmediate(() => order.push('other work'));
  order.push((await plainText(Buffer.from(`${output}\r\nend`), { rows: 40, cols: 120 })).slice(-3));
  expect(order).toEqual(['other work', 'end']);
});

test('repeats are exact, but cannot make text without bound', async () => {
  const size = { rows: 40, cols: 120 };
  expect(await plainText(Buffer.from('x\x1b[199b'), size)).toBe('x'.repeat(200));
  expect((await plainText(Buffer.from('x\x1b[999999b'.repeat(1000)), size)).length).toBeLessThan(1_100_000);
});
