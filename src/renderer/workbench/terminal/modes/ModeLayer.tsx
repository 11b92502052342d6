// What copy mode and quick select share: a layer over a frozen terminal, which has the keyboard until it is left.
import './modes.css';
import type { Terminal } from '@xterm/xterm';
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useState,
} from 'react';
import type { TerminalView } from '../../../terminal/terminal-view';
import { focusRef } from '../../../ui/refs';

export interface ModeProps {
  view: TerminalView;
  /** Ends the mode, and gives the terminal the keyboard. */
  leave: () => void;
}

/** Over some cells of a row of the buffer. */
export function overCells(terminal: Terminal, y: number, from: number, to: number): CSSProperties {
  const { width = 0, height = 0 } = terminal.dimensions?.css.cell ?? {};
  const top = (y - terminal.buffer.active.viewportY) * height;
  return { top, height, left: from * width, width: (to - from) * width, lineHeight: `${height}px` };
}

/** The first row that shows, which the wheel can change too. */
export function useTop(terminal: Terminal): number {
  const [, setTop] = useState(terminal.buffer.active.viewportY);
  useEffect(() => {
    const listening = terminal.onScroll(setTop);
    return () => listening.dispose();
  }, [terminal]);
  return terminal.buffer.active.viewportY;
}

interface Props {
  view: TerminalView;
  title: string;
  /** The bar lies at the edge that is away from the work. */
  edge: 'top' | 'bottom';
  bar: ReactNode;
  /** It stays while the keyboard is elsewhere, and has that again when its terminal would. */
  lasts?: boolean;
  onKey: (event: KeyboardEvent) => void;
  children: ReactNode;
}

export function ModeLayer({ view, title, edge, bar, lasts, onKey, children }: Props): ReactNode {
  useLayoutEffect(() => view.freeze(), [view]);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- An application takes its own keys
    <div
      ref={focusRef}
      className="keyboard-mode"
      role="application"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={(event) => {
        if (
          event.target !== event.currentTarget ||
          /^(Shift|Control|Alt|AltGraph|Meta|Dead)$/.test(event.key)
        )
          return;
        event.preventDefault();
        onKey(event);
      }}
      onBlur={({ currentTarget, relatedTarget }) => {
        if (!lasts && document.hasFocus() && !currentTarget.contains(relatedTarget))
          view.modeWanted.emit(undefined);
      }}
    >
      <div className="mode-cells">{children}</div>
      <div className="mode-bar" data-edge={edge}>
        <strong>{title}</strong>
        {bar}
      </div>
    </div>
  );
}
