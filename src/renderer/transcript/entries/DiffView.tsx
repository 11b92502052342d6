import { sumBy } from 'es-toolkit';
import { type ReactNode, useMemo } from 'react';
import { LineCounts } from '../../ui/LineCounts';
import { Hunks } from '../diff/Hunks';
import type { Diff, DiffLine } from '../diff/unified';
import { useFold } from '../entry-actions';
import { ShowAll } from '../text/LongText';
import { SLACK_LINES } from '../text/plain';

/** Most edits fit, and a whole new file does not bury the conversation. */
const FOLDED_LINES = 16;
/** While folded, so that a minified file is not one line a screen high. */
const FOLDED_LINE_CHARS = 400;

const shortened = (line: DiffLine): DiffLine =>
  line.text.length > FOLDED_LINE_CHARS
    ? { ...line, text: `${line.text.slice(0, FOLDED_LINE_CHARS)}…` }
    : line;

export function DiffCounts({ diffs }: { diffs: readonly Omit<Diff, 'lines'>[] }): ReactNode {
  return (
    <LineCounts added={sumBy(diffs, ({ added }) => added)} removed={sumBy(diffs, ({ removed }) => removed)} />
  );
}

export function DiffView({
  name,
  diff: { lines },
  fold,
}: {
  name: string;
  diff: Diff;
  fold: string;
}): ReactNode {
  const [open, toggle] = useFold(fold);
  const long =
    lines.length > FOLDED_LINES + SLACK_LINES || lines.some(({ text }) => text.length > FOLDED_LINE_CHARS);
  const folded = long && !open;
  const shown = useMemo(
    () => (folded ? lines.slice(0, FOLDED_LINES).map(shortened) : lines),
    [lines, folded],
  );
  return (
    <>
      <Hunks name={name} lines={shown} />
      {long && <ShowAll open={open} lines={lines.length} onClick={toggle} />}
    </>
  );
}
