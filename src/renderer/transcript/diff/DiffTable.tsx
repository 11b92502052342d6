// Draws the lines of a diff. The review, the Git panel, transcripts and approvals all use it, and load it when needed.
import './diff.css';
import { type ReactElement, type ReactNode, useDeferredValue, useMemo } from 'react';
import { Decoration, Diff, type DiffProps, getChangeKey, Hunk, type RenderGutter } from 'react-diff-view';
import { hunkOf, type Row, rowsOf, tokensOf } from './rows';
import type { DiffLine } from './unified';

/** Rows that are drawn together, and what stands in for those that are left out before them. */
export interface Stretch {
  rows: Row[];
  gap?: ReactNode;
}

interface Props extends Pick<
  DiffProps,
  'viewType' | 'widgets' | 'selectedChanges' | 'gutterEvents' | 'codeEvents'
> {
  /** The file's name, which says how to colour it. */
  name: string;
  /** All of them, since the colours of a line depend on those above it. */
  rows: Row[];
  stretches: Stretch[];
  /** Its conflict markers are shown as such. */
  conflicted?: boolean;
}

const CONFLICT_MARK = /^(<{7}|={7}|>{7}|\|{7})( |$)/;

const numbers: RenderGutter = ({ change, side }) => (change as Row).line[side];
const markConflicts: DiffProps['generateLineClassName'] = ({ changes }) =>
  changes.some((change) => change?.type === 'insert' && CONFLICT_MARK.test(change.content))
    ? 'diff-conflict'
    : undefined;

export function DiffTable({
  name,
  rows,
  stretches,
  conflicted,
  viewType = 'unified',
  ...rest
}: Props): ReactNode {
  // The lines are drawn first, and coloured a moment later.
  const coloured = useDeferredValue<Row[] | null>(rows, null);
  const tokens = useMemo(() => coloured && tokensOf(coloured, name), [coloured, name]);
  const hunks = useMemo(() => stretches.map((stretch) => hunkOf(stretch.rows)), [stretches]);
  return (
    <Diff
      {...rest}
      diffType="modify"
      viewType={viewType}
      hunks={hunks}
      tokens={coloured === rows ? tokens : null}
      renderGutter={numbers}
      generateLineClassName={conflicted ? markConflicts : undefined}
      optimizeSelection
    >
      {() =>
        hunks.flatMap((hunk, index): ReactElement[] => {
          const key = hunk.changes[0] ? getChangeKey(hunk.changes[0]) : 'end';
          const gap = stretches[index]?.gap;
          return [
            ...(gap ? [<Decoration key={`gap ${key}`}>{gap}</Decoration>] : []),
            ...(hunk.changes.length > 0 ? [<Hunk key={key} hunk={hunk} />] : []),
          ];
        })
      }
    </Diff>
  );
}

/** For hunks that come without their file. */
export function HunksTable({ name, lines }: { name: string; lines: readonly DiffLine[] }): ReactNode {
  const [rows, stretches] = useMemo(() => {
    const all = rowsOf(lines);
    const found: Stretch[] = [{ rows: [] }];
    let at = 0;
    for (const { kind } of lines) {
      const row = kind === 'gap' ? undefined : all[at++];
      if (row) found.at(-1)?.rows.push(row);
      else found.push({ rows: [], gap: <span className="diff-gap">⋯</span> });
    }
    return [all, found];
  }, [lines]);
  return <DiffTable name={name} rows={rows} stretches={stretches} />;
}
