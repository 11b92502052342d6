// One text file's changes, with a cursor for choosing lines and the comments on them.
import { range } from 'es-toolkit';
import { UnfoldVertical } from 'lucide-react';
import { type MouseEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import { type ChangeEventArgs, getChangeKey } from 'react-diff-view';
import { useStore } from 'zustand';
import { COMMENT_LINES, type ReviewedFile } from '@shared/api/review';
import { counted } from '@shared/wording';
import { DiffTable, type Stretch } from '../../transcript/diff/DiffTable';
import { rowsOf } from '../../transcript/diff/rows';
import { useWindowKeys } from '../../ui/use-window-keys';
import { CommentBox, CommentCard, linesLabel } from './Comments';
import { type Unfinished, unfinished, unfinishedKey, useReviewing } from './context';
import { isShortcut } from './keys';
import { linesBetween, placeOf, shownRuns } from './lines';

interface Props {
  file: ReviewedFile;
  before: string;
  after: string;
  split: boolean;
}

/** More rows than this are drawn when they are asked for. */
const DRAWN_ROWS = 2000;
/** A click on a long gap shows this many lines at each end of it. */
const UNFOLDED_LINES = 20;

export function TextDiff({ file, before, after, split }: Props): ReactNode {
  const { call, pane, review, refresh, mayWrite, checkout } = useReviewing();
  const lines = useMemo(() => linesBetween(before, after), [before, after]);
  const rows = useMemo(() => rowsOf(lines), [lines]);
  const key = unfinishedKey(checkout, file.name);
  const writing = useStore(unfinished, (all) => all[key]);
  const [chosen, setChosen] = useState<{ anchor: number; cursor: number }>();
  const [unfolded, setUnfolded] = useState<ReadonlySet<number> | 'all'>(new Set());
  const [limit, setLimit] = useState(DRAWN_ROWS);
  const holder = useRef<HTMLDivElement>(null);
  const comments = useMemo(
    () =>
      review.comments.flatMap((comment) =>
        comment.file === file.name ? { comment, at: placeOf(lines, comment) } : [],
      ),
    [review.comments, file.name, lines],
  );

  const writingAt = writing?.last;
  const [stretches, drawn] = useMemo(() => {
    const marked = new Set([...comments.map(({ at }) => at), writingAt]);
    const runs = shownRuns(lines, (index) => unfolded === 'all' || unfolded.has(index) || marked.has(index));
    const gap = (from: number, to: number): ReactNode => {
      const ends = range(from, to).filter(
        (index) =>
          (from > 0 && index < from + UNFOLDED_LINES) || (to < lines.length && index >= to - UNFOLDED_LINES),
      );
      const unfold = (): void =>
        setUnfolded((some) => (some === 'all' || ends.length === 0 ? 'all' : new Set([...some, ...ends])));
      return (
        to > from && (
          <button className="review-gap" onClick={unfold}>
            <UnfoldVertical /> {counted(to - from, 'unchanged line')}
          </button>
        )
      );
    };
    const found: Stretch[] = [];
    const indexes: number[] = [];
    let end = 0;
    for (const [from, to] of runs) {
      if (indexes.length >= limit) break;
      const until = Math.min(to, from + limit - indexes.length);
      found.push({ rows: rows.slice(from, until), gap: gap(end, from) });
      indexes.push(...range(from, until));
      end = until;
    }
    const more = (
      <button className="review-gap" onClick={() => setLimit(limit + DRAWN_ROWS)}>
        <UnfoldVertical /> Show more of this long diff
      </button>
    );
    return [
      [...found, { rows: [], gap: end < (runs.at(-1)?.[1] ?? 0) ? more : gap(end, lines.length) }],
      indexes,
    ];
  }, [lines, rows, comments, unfolded, limit, writingAt]);

  const keyAt = (index: number): string => (rows[index] ? getChangeKey(rows[index]) : '');
  const span = ({
    anchor,
    cursor,
  }: {
    anchor: number;
    cursor: number;
  }): Pick<Unfinished, 'first' | 'last'> => ({
    first: Math.min(anchor, cursor),
    last: Math.min(Math.max(anchor, cursor), Math.min(anchor, cursor) + COMMENT_LINES - 1),
  });
  const write = (next: Unfinished | undefined): void => unfinished.setState({ [key]: next });
  const begin = (where: { anchor: number; cursor: number }): void => {
    // Not `randomUUID`, which a page on plain HTTP lacks.
    if (mayWrite)
      write({
        id: crypto.getRandomValues(new Uint32Array(4)).join('-'),
        text: '',
        file,
        ...writing,
        ...span(where),
      });
    holder.current?.querySelector('textarea')?.focus();
  };
  const finish = (): void => {
    write(undefined);
    holder.current?.closest<HTMLElement>('.review-diff')?.focus({ preventScroll: true });
  };
  const choose = ({ change }: ChangeEventArgs, { shiftKey }: MouseEvent, comment: boolean): void => {
    const cursor = rows.findIndex((row) => row === change);
    if (cursor < 0) return;
    const next = { anchor: shiftKey ? (chosen?.anchor ?? cursor) : cursor, cursor };
    setChosen(next);
    if (comment) begin(next);
  };

  useWindowKeys((event) => {
    const inDiff = event.target instanceof Element && event.target.matches('.review-diff');
    const name = event.key.length === 1 ? event.key.toLowerCase() : inDiff && event.key;
    const step = name === 'j' || name === 'ArrowDown' ? 1 : name === 'k' || name === 'ArrowUp' ? -1 : 0;
    if (!isShortcut(event) || !(step || name === 'c' || name === 'Enter' || name === 'e')) return;
    event.preventDefault();
    if (name === 'e') return setUnfolded(unfolded === 'all' ? new Set() : 'all');
    const start = drawn.find((index) => lines[index]?.kind !== 'same') ?? drawn[0];
    const cursor =
      chosen && drawn.includes(chosen.cursor)
        ? (drawn[drawn.indexOf(chosen.cursor) + step] ?? chosen.cursor)
        : start;
    if (cursor === undefined) return;
    const next = { anchor: chosen && (event.shiftKey || !step) ? chosen.anchor : cursor, cursor };
    setChosen(next);
    holder.current
      ?.querySelector(`[data-change-key="${keyAt(cursor)}"]`)
      ?.scrollIntoView({ block: 'nearest' });
    if (!step) begin(next);
  });

  const widgets: Record<string, ReactNode[]> = {};
  for (const { comment, at } of comments)
    if (at >= 0) (widgets[keyAt(at)] ??= []).push(<CommentCard key={comment.id} comment={comment} placed />);
  if (writing) {
    const within = lines.slice(writing.first, writing.last + 1);
    const removed = within.every(({ kind }) => kind === 'removed');
    const numbers = within.flatMap((line) => (removed ? line.old : line.new) ?? []);
    const [line = 1, end_line = 1] = [numbers[0], numbers.at(-1)];
    const version = removed ? file.before : file.after;
    const save = async (): Promise<void> => {
      await call('comments.add', {
        id: pane,
        comment: writing.id,
        file: file.name,
        line,
        end_line,
        text: writing.text,
        version,
        removed,
      });
      finish();
      setChosen({ anchor: writing.last, cursor: writing.last });
      refresh();
    };
    (widgets[keyAt(writing.last)] ??= []).push(
      <CommentBox
        key="new"
        label={`Comment on ${linesLabel(line, end_line, removed)}`}
        text={writing.text}
        onEdit={(text) => write({ ...writing, text })}
        onSave={save}
        onCancel={finish}
      />,
    );
  }
  const marked = writing ?? (chosen && span(chosen));
  const at = chosen && lines[chosen.cursor];
  return (
    <div ref={holder} className="review-lines" data-writable={mayWrite || undefined}>
      {comments.map(
        ({ comment, at: place }) =>
          place < 0 && <CommentCard key={comment.id} comment={comment} placed={false} />,
      )}
      {before === after && (
        <p className="review-note">
          {file.former
            ? 'It was only renamed.'
            : before
              ? 'Only its encoding or its mode has changed.'
              : 'It is empty.'}
        </p>
      )}
      {before && after && before.endsWith('\n') !== after.endsWith('\n') && (
        <p className="review-note">
          It {after.endsWith('\n') ? 'now ends' : 'no longer ends'} with a line break.
        </p>
      )}
      <DiffTable
        name={file.name}
        rows={rows}
        stretches={stretches}
        conflicted={file.conflicted}
        viewType={split && before !== '' && after !== '' ? 'split' : 'unified'}
        widgets={widgets}
        selectedChanges={marked && range(marked.first, marked.last + 1).map(keyAt)}
        gutterEvents={{ onClick: (row, event) => choose(row, event, true) }}
        codeEvents={{ onClick: (row, event) => choose(row, event, matchMedia('(pointer: coarse)').matches) }}
      />
      <output className="review-spoken">
        {at && `${at.kind === 'same' ? 'Line' : `${at.kind} line`} ${at.new ?? at.old}: ${at.text}`}
      </output>
    </div>
  );
}
