import type { CSSProperties, KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { clampRatio, type Split } from '@shared/layout';

interface Props {
  label: string;
  axis: Split['axis'];
  ratio: number;
  style?: CSSProperties;
  /** Where the area that it divides starts and how long it is, in pixels along the axis. */
  span(element: HTMLElement): { start: number; length: number };
  onMove(ratio: number): void;
}

const KEY_STEP = 0.05;
const KEY_DIRECTIONS: Readonly<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
};

/** A divider that moves by pointer or arrow keys, and returns to the middle on a double click. */
export function Splitter(props: Props): ReactNode {
  const { label, axis, ratio, style } = props;
  const drag = (event: PointerEvent<HTMLElement>): void => {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { start, length } = props.span(event.currentTarget);
    props.onMove(clampRatio(((axis === 'row' ? event.clientX : event.clientY) - start) / length));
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
      onDoubleClick={() => props.onMove(0.5)}
    />
  );
}
