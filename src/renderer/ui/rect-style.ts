import type { CSSProperties } from 'react';
import type { Rect } from '@shared/layout';

export const percent = (fraction: number): string => `${fraction * 100}%`;

export function rectStyle({ x, y, width, height }: Rect): CSSProperties {
  return { left: percent(x), top: percent(y), width: percent(width), height: percent(height) };
}
