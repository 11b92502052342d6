import type { CSSProperties, KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { clampRatio, type Rect, type Split } from '@shared/layout';

interface Props {
  label: string;
  axis: Split['axis'];
  ratio: number;
  style?: CSSProperties;
  /** A selector for the ancestor that it divides. */
  within: string;
  /** The part of that ancestor that it divides, if not all of it. */
  area?: Rect;
  /** Where a double click puts it, if not in the middle. */
  usual?: number;
  onMove(ratio: number): void;
}

const WHOLE: Rect = { x: 0, y: 0, width: 1, height: 1 };
const KEY_STEP = 0.05;
const KEY_DIRECTIONS: Readonly<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
};

/** A divider that moves by pointer or arrow keys. */
export function Splitter(props: Props): ReactNode {
  const { label, axis, ratio, style, within, area = WHOLE } = props;
  const drag = (event: PointerEvent<HTMLElement>): void => {
    const box = event.currentTarget.closest(within)?.getBoundingClientRect();
    if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const [x, y] = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
    props.onMove(clampRatio(axis === 'row' ? (x - area.x) / area.width : (y - area.y) / area.height));
  };
  const step = ({ key }: KeyboardEvent): void => {
    const direction = KEY_DIRECTIONS[key];
    if (direction) props.onMove(clampRatio(ratio + direction * KEY_STEP));
  };
  return (
    // oxlint-disable jsx-a11y/no-noninteractive-tabindex, jsx-a11y/prefer-tag-over-role -- ARIA's window splitter is a focusable separator
    <div
      className="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === 'row' ? 'vertical' : 'horizontal'}
      aria-valuenow={Math.round(ratio * 100)}
      style={style}
      // The terminal keeps the keyboard while its edge is dragged.
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
      onDoubleClick={() => props.onMove(props.usual ?? 0.5)}
    />
  );
}
