import { expect, test } from 'vitest';
import { durationText, whenText } from './times';

test.each([
  [999, '999 ms'],
  [2140, '2.1 s'],
  [9960, '10 s'],
  [59_600, '1 min 0 s'],
  [3_725_000, '1 h 2 min'],
])('%i ms reads as %s', (ms, text) => {
  expect(durationText(ms)).toBe(text);
});

test('a start is given as a time today, and with its year only in another', () => {
  const when = (date: Date) => whenText(date.getTime(), new Date(2026, 5, 10, 12), 'en-GB');
  expect(when(new Date(2026, 5, 10, 11, 5))).toBe('11:05');
  expect(when(new Date(2026, 5, 9))).toBe('9 Jun');
  expect(when(new Date(2025, 5, 10))).toBe('10 Jun 2025');
});
