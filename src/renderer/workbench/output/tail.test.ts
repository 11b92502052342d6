import { expect, onTestFinished, test, vi } from 'vitest';
import { readable } from '../../transcript/text/plain';
import { followTail, NO_TAIL } from './tail';

test('a tail keeps its text and backs off while the server is away, and holds 400,000 characters', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let file: string | undefined = 'one\n';
  let reads = 0;
  let shown = NO_TAIL;
  const read = async (from: number) => {
    reads++;
    if (file === undefined) throw new Error('Unreachable.');
    return { text: file.slice(from), from, size: file.length };
  };
  const cancel = followTail(NO_TAIL, false, read, (tail) => (shown = tail));
  await vi.advanceTimersByTimeAsync(0);
  file = undefined;
  await vi.advanceTimersByTimeAsync(60_000);
  expect(shown).toMatchObject({ text: 'one\n', failure: 'Unreachable.' });
  expect(reads).toBeLessThan(10);

  file = 'one\ntwo\n';
  await vi.advanceTimersByTimeAsync(15_000);
  expect(shown).toEqual({ text: file, size: 8, cut: false });
  file += 'x'.repeat(399_996);
  await vi.advanceTimersByTimeAsync(500);
  expect([shown.text.length, shown.text.slice(0, 5), shown.cut]).toEqual([400_000, 'two\nx', true]);
  cancel();
  expect(vi.getTimerCount()).toBe(0);
});

test('colours are dropped, and a redrawn line shows its last state', () => {
  expect(readable('\x1b[32mok\x1b[0m\r\n10%\r100%\r\n\x1b]0;title\x07end\x1b[3')).toBe('ok\n100%\nend');
});
