import { Framer } from '@main/terminal/screen/framer';
/** Has a view join a stream late, beside one that sees all of it. */
import type { Size } from '@shared/size';
import { RESET_TO_FRESH } from '@shared/terminal/emulation';
import { inspect } from './inspect';
import { openScreen, openView, type View } from './terminals';

export interface LateJoin {
  size: Size;
  scrollback: number;
  bytes: Buffer;
  cut: number;
  /** What the late view showed before, if it is a used one. */
  dirt?: Buffer;
}

/** `excuse` sees the full view at the cut, and may name a reason not to compare. */
export function joinLate(
  { size, scrollback, bytes, cut, dirt }: LateJoin,
  excuse: (atCut: View, rest: string) => string | undefined = () => undefined,
) {
  const { screen } = openScreen(size, scrollback);
  const full = openView(size, scrollback);
  const late = openView(size, scrollback);
  try {
    const seen = new Framer().push(bytes.subarray(0, cut));
    screen.write(seen);
    full.write(seen);
    const excused = excuse(full, bytes.subarray(seen.length).toString());
    if (dirt) {
      late.write(dirt);
      late.write(RESET_TO_FRESH);
    }
    late.write(screen.snapshot());
    const atCut = { late: inspect(late), full: inspect(full) };
    for (const view of [late, full]) view.write(bytes.subarray(seen.length));
    return { excused, late: [atCut.late, inspect(late)], full: [atCut.full, inspect(full)] };
  } finally {
    screen.dispose();
    full.terminal.dispose();
    late.terminal.dispose();
  }
}
