import { expect, test } from 'vitest';
import { placeOn } from './placement';

const LAPTOP = { x: 0, y: 25, width: 1440, height: 875 };
const MONITOR = { x: -2560, y: 0, width: 2560, height: 1440 };
const kept = (x?: number, y?: number) => ({ x, y, width: 2000, height: 800, maximized: false, place: '' });

test('a window comes back where it was, unless its title bar would be on no display', () => {
  expect(placeOn([LAPTOP, MONITOR], kept(-2300, 100))).toEqual({
    x: -2300,
    y: 100,
    width: 2000,
    height: 800,
  });
  for (const lost of [kept(-2300, 100), kept(1400, 100), kept(0, -300), kept(0, 890), kept()])
    expect(placeOn([LAPTOP], lost)).toEqual({ width: 1440, height: 800 });
});
