// The files of a review, each with its Viewed tick.
import { countBy, uniq } from 'es-toolkit';
import { MessageSquare } from 'lucide-react';
import { memo, type ReactNode, useDeferredValue } from 'react';
import type { Review, ReviewedFile } from '@shared/api/review';
import { DiffCounts } from '../../transcript/entries/DiffView';
import { revealed } from '../../transcript/text/plain';
import { revealRef } from '../../ui/refs';
import { useReviewing } from './context';

/** The rest of a long list is drawn after the first file has been. */
const FIRST_ROWS = 50;

/** The changed files, and then any others that have a comment, so that none is out of sight. */
export function filesOf({ files, comments }: Review): ReviewedFile[] {
  const names = new Set(files.map(({ name }) => name));
  const others = uniq(
    comments.filter(({ file, state }) => state !== 'resolved' && !names.has(file)).map(({ file }) => file),
  );
  return [...files, ...others.map((name) => ({ name, viewed: false, conflicted: false }))];
}

export function changeOf({ former, before, after, conflicted }: ReviewedFile): string | undefined {
  if (conflicted) return 'conflict';
  return former ? 'renamed' : before && !after ? 'deleted' : after && !before ? 'added' : undefined;
}

interface RowProps {
  file: ReviewedFile;
  comments: number;
  current: boolean;
  /** The keyboard stops at it. On a desktop that is only the current one, and keys move among the rest. */
  tabbed: boolean;
  onChoose: (name: string) => void;
  onViewed: ((file: ReviewedFile, viewed: boolean) => void) | undefined;
}

const Row = memo(function Row({ file, comments, current, tabbed, onChoose, onViewed }: RowProps): ReactNode {
  const { name, lines, viewed, conflicted } = file;
  const cut = name.lastIndexOf('/') + 1;
  return (
    <li
      ref={current ? revealRef : undefined}
      className="review-file"
      aria-current={current}
      data-viewed={viewed || undefined}
    >
      <input
        type="checkbox"
        aria-label={`Viewed: ${name}`}
        title="Viewed"
        tabIndex={tabbed ? 0 : -1}
        checked={viewed}
        disabled={!onViewed}
        onChange={(event) => onViewed?.(file, event.target.checked)}
      />
      <button tabIndex={tabbed ? 0 : -1} title={revealed(name)} onClick={() => onChoose(name)}>
        <span className="clip spacer">
          {revealed(name.slice(cut))}{' '}
          <span className="muted">{revealed(name.slice(0, cut).replace(/\/$/, ''))}</span>
        </span>
        {comments > 0 && (
          <span className="status">
            <MessageSquare aria-label="comments" />
            {comments}
          </span>
        )}
        <small className={conflicted ? 'problem' : 'muted'}>{changeOf(file)}</small>
        {lines && !conflicted && <DiffCounts diffs={[lines]} />}
      </button>
    </li>
  );
});

export function FileList({
  files,
  current,
  ...on
}: { files: ReviewedFile[]; current?: string | undefined } & Pick<
  RowProps,
  'onChoose' | 'onViewed'
>): ReactNode {
  const { review } = useReviewing();
  const whole = useDeferredValue(true, false);
  const counts = new Map(
    Object.entries(
      countBy(
        review.comments.filter(({ state }) => state !== 'resolved'),
        ({ file }) => `/${file}`,
      ),
    ),
  );
  return (
    <ul className="review-files" aria-label="Changed files">
      {(whole ? files : files.slice(0, FIRST_ROWS)).map((file) => (
        <Row
          key={file.name}
          file={file}
          comments={counts.get(`/${file.name}`) ?? 0}
          current={file.name === current}
          tabbed={file.name === (current ?? file.name)}
          {...on}
        />
      ))}
      {review.more_files > 0 && (
        <li className="review-note">{review.more_files.toLocaleString('en')} more are not listed.</li>
      )}
    </ul>
  );
}
