// Gives a view its shell's bytes and sizes without holding up the page, which draws every other pane too. xterm stops
// for other work between writes, but never inside one, nor inside a resize.
import type { Terminal } from '@xterm/xterm';
import { MIB } from '@shared/limits';
import { sameSize, type Size } from '@shared/size';
import { REFLOWED_ROWS, RESET_TO_FRESH } from '@shared/terminal/emulation';
import { dropOldestRows, setRowLimit } from '@shared/terminal/hooks';
import { firstSliceLength } from '@shared/terminal/slices';
import { holdFrame } from './internals';

/** A snapshot up to this size, which holds the default scrollback, is one write: the scrollbar then never moves. */
const ONE_WRITE_BYTES = MIB;
/** A screen that was narrowed keeps its lines, which then take more rows than the setting. Each is under 1 KB. */
const EXTRA_ROWS = 100_000;
const RESET = new TextEncoder().encode(RESET_TO_FRESH);

export function append(terminal: Terminal, bytes: Uint8Array, parsed?: () => void): void {
  let rest = bytes;
  do {
    const slice = rest.subarray(0, firstSliceLength(rest, terminal));
    rest = rest.subarray(slice.length);
    terminal.write(slice, rest.length === 0 ? parsed : undefined);
  } while (rest.length > 0);
}

/** A snapshot follows once resizing stops, and brings back the old rows that are dropped here and not reflowed. */
export function resize(terminal: Terminal, size: Size): void {
  const { baseY, viewportY } = terminal.buffer.normal;
  const surplus = Math.min(viewportY, baseY - REFLOWED_ROWS);
  if (surplus > 0 && !sameSize(size, terminal)) dropOldestRows(terminal, surplus);
  terminal.resize(size.cols, size.rows);
}

/** Replaces everything, and keeps the distance by which the person had scrolled back. */
export function repaint(terminal: Terminal, size: Size, snapshot: Uint8Array, parsed: () => void): void {
  const { baseY, viewportY } = terminal.buffer.active;
  const rows = size.rows + (terminal.options.scrollback ?? 0);
  resize(terminal, size);
  let release: (() => void) | undefined;
  // xterm draws the blank screen of a reset at once, and may stop for a frame after any write.
  terminal.write(new Uint8Array(), () => (release = holdFrame(terminal)));
  terminal.write(RESET, () => setRowLimit(terminal, rows + EXTRA_ROWS));
  const finish = (): void => {
    setRowLimit(terminal, rows);
    if (viewportY < baseY) terminal.scrollLines(viewportY - baseY);
    release?.();
    parsed();
  };
  if (snapshot.length > ONE_WRITE_BYTES) append(terminal, snapshot, finish);
  else terminal.write(snapshot, finish);
}
