// A pane's changes and checks on a phone: the list of files, and then one file at a time.
import '../../features/review/review.css';
import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReviewedFile } from '@shared/api/review';
import type { WatchedPane } from '@shared/viewer';
import type { Call } from '../../client/use-polled';
import { CheckList } from '../../features/review/CheckList';
import { SendBar } from '../../features/review/Comments';
import { ReviewContext } from '../../features/review/context';
import { FileList, filesOf } from '../../features/review/FileList';
import { FileView } from '../../features/review/FileView';
import { ScopeMenu } from '../../features/review/ScopeMenu';
import { useReview } from '../../features/review/use-review';
import { revealed } from '../../transcript/text/plain';
import { Alert } from '../../ui/Alert';
import { ask, attempt } from './ask';
import { useCanType } from './connection';

const call: Call = (name, input) => ask(name, input);

export function ReviewPage({ pane }: { pane: WatchedPane }): ReactNode {
  const canType = useCanType();
  const { reviewing, problem, scope, setScope } = useReview(call, pane.id, true, canType);
  const [chosen, setChosen] = useState<string>();
  if (!reviewing)
    return (
      <div className="empty">
        <p>{problem ?? 'Asking git…'}</p>
      </div>
    );
  const { review, refresh } = reviewing;
  const files = filesOf(review);
  const file = files.find(({ name }) => name === chosen);
  const tick = ({ name, after }: ReviewedFile, viewed: boolean): void =>
    void attempt(ask('review.viewed', { id: pane.id, name, after, viewed }).then(refresh));
  return (
    <ReviewContext value={reviewing}>
      <div className="review-main phone-review">
        {file ? (
          <button className="review-name" onClick={() => setChosen(undefined)}>
            <ChevronLeft aria-label="All files" />
            <span className="clip">{revealed(file.name)}</span>
          </button>
        ) : (
          <ScopeMenu scope={scope} onChoose={setScope} />
        )}
        <Alert className="review-note" text={problem} />
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
        <section key={file?.name} className="review-diff" aria-label="Changes" tabIndex={0}>
          {file ? (
            <FileView file={file} split={false} />
          ) : (
            <>
              {review.worktree_id && review.checks.length > 0 && (
                <CheckList call={call} worktree={review.worktree_id} checks={review.checks} />
              )}
              {review.operation && (
                <p className="review-note review-warning">It is in the middle of {review.operation}.</p>
              )}
              {review.note && <p className="review-note review-warning">{review.note}</p>}
              {files.length === 0 && <p className="review-note">Nothing has changed.</p>}
              <FileList files={files} onChoose={setChosen} onViewed={canType ? tick : undefined} />
            </>
          )}
        </section>
        <SendBar />
      </div>
    </ReviewContext>
  );
}
