import { sumBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useFold } from '../entry-actions';
import { ShowAll } from '../text/LongText';
import { revealed, SLACK_LINES } from '../text/plain';
import type { Diff } from './diff';

/** Most edits fit, and a whole new file does not bury the conversation. */
const FOLDED_LINES = 16;
/** While folded, so that a minified file is not one line a screen high. */
const FOLDED_LINE_CHARS = 400;
const SIGNS = { added: '+', removed: '−', same: '', gap: '⋯' };

export function DiffCounts({ diffs }: { diffs: readonly Diff[] }): ReactNode {
  const added = sumBy(diffs, (diff) => diff.added);
  const removed = sumBy(diffs, (diff) => diff.removed);
  return (
    <span className="diff-counts">
      {added > 0 && <span data-change="added">+{added}</span>}{' '}
      {removed > 0 && <span data-change="removed">−{removed}</span>}
    </span>
  );
}

export function DiffView({ diff: { lines }, fold }: { diff: Diff; fold: string }): ReactNode {
  const [open, toggle] = useFold(fold);
  const long =
    lines.length > FOLDED_LINES + SLACK_LINES || lines.some(({ text }) => text.length > FOLDED_LINE_CHARS);
  const folded = long && !open;
  return (
    <>
      <div className="diff">
        {(folded ? lines.slice(0, FOLDED_LINES) : lines).map(({ kind, number, text }, index) => (
          <div key={index} data-change={kind}>
            <span className="diff-number">{number}</span>
            <span className="diff-sign">{SIGNS[kind]}</span>
            <span className="plain-text">
              {revealed(
                folded && text.length > FOLDED_LINE_CHARS ? `${text.slice(0, FOLDED_LINE_CHARS)}…` : text,
              )}
            </span>
          </div>
        ))}
      </div>
      {long && <ShowAll open={open} lines={lines.length} onClick={toggle} />}
    </>
  );
}
