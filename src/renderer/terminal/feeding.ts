// Gives a view its shell's bytes and sizes without holding up the page, which draws every other pane too. xterm stops
// for other work between writes, but never inside one, nor inside a resize.
import type { IDisposable, Terminal } from '@xterm/xterm';
import type { FeedEvent } from '@shared/feed';
import { VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import { sameSize, type Size } from '@shared/size';
import { REFLOWED_ROWS, RESET_TO_FRESH } from '@shared/terminal/emulation';
import { dropOldestRows, setRowLimit } from '@shared/terminal/hooks';
import { firstSliceLength } from '@shared/terminal/slices';
import { findHoveredLink, holdFrame, noteSelection, releaseFrame } from './internals';
import { type Place, placeIn, returnTo } from './scroll-place';

/** A screen that was narrowed keeps its lines, which then take more rows than the setting. Each is under 1 KB. */
const EXTRA_ROWS = 100_000;
const RESET = new TextEncoder().encode(RESET_TO_FRESH);

type Snapshot = Pick<Extract<FeedEvent, { type: 'snapshot' }>, 'data' | 'pending' | 'rows' | 'cols'>;

interface Repaint {
  /** Bytes of the snapshot that have not arrived. */
  pending: number;
  place: Place;
  finish(): void;
}

const repaints = new WeakMap<Terminal, Repaint>();

export function append(terminal: Terminal, bytes: Uint8Array, parsed: () => void): void {
  const begun = repaints.get(terminal);
  const ends = bytes.length > 0 && begun?.pending === bytes.length;
  if (begun?.pending) begun.pending -= bytes.length;
  writeInSlices(terminal, bytes, () => {
    if (ends) begun.finish();
    parsed();
  });
}

function writeInSlices(terminal: Terminal, bytes: Uint8Array, parsed: () => void): void {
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

/** Replaces everything, and keeps what the person had selected and the place to which they had scrolled. */
export function repaint(terminal: Terminal, snapshot: Snapshot, parsed: () => void): void {
  const { data, pending = 0 } = snapshot;
  const place = repaints.get(terminal)?.place ?? placeIn(terminal);
  const rows = snapshot.rows + (terminal.options.scrollback ?? 0);
  let selectAgain: (() => void) | undefined;
  const finish = (): void => {
    if (repaints.get(terminal)?.finish === finish) repaints.delete(terminal);
    setRowLimit(terminal, rows);
    returnTo(terminal, place);
    selectAgain?.();
    releaseFrame(terminal);
    findHoveredLink(terminal);
  };
  resize(terminal, snapshot);
  repaints.set(terminal, { pending, place, finish });
  let resetting: IDisposable | undefined;
  terminal.write('', () => {
    holdFrame(terminal);
    selectAgain = noteSelection(terminal);
    // The reset makes new buffers, which have the usual limit.
    resetting = terminal.buffer.onBufferChange(() => setRowLimit(terminal, rows + EXTRA_ROWS));
  });
  const done = (): void => {
    resetting?.dispose();
    if (pending === 0) finish();
    parsed();
  };
  const bytes = new Uint8Array(RESET.length + data.length);
  bytes.set(RESET);
  bytes.set(data, RESET.length);
  // A small snapshot is quick to parse. In one write it does not move the scrollbar on its way, and no click or key
  // comes between the reset and the program's modes.
  if (data.length <= VIEWER_SNAPSHOT_BYTES) terminal.write(bytes, done);
  else writeInSlices(terminal, bytes, done);
}
