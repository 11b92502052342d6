// Where a window comes back, given the displays that there are now.
import type { KeptWindow } from '@shared/api/app';

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Enough of a title bar to take hold of. */
const GRIP_PX = { width: 120, height: 30 };

/** With no `x` and `y`, the system centres it on the first of `displays`, which is the main one. */
export function placeOn(displays: readonly Area[], { x, y, width, height }: KeptWindow): Partial<Area> {
  const holds = (area: Area): boolean =>
    x !== undefined &&
    y !== undefined &&
    Math.min(x + width, area.x + area.width) - Math.max(x, area.x) >= GRIP_PX.width &&
    y >= area.y &&
    y + GRIP_PX.height <= area.y + area.height;
  if (displays.some(holds)) return { x, y, width, height };
  const [main = { width, height }] = displays;
  return { width: Math.min(width, main.width), height: Math.min(height, main.height) };
}
