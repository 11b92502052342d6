// One comment, the box in which one is written, and the button that sends the drafts.
import { Send } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { type Comment, COMMENT_CHARS } from '@shared/api/review';
import { counted } from '@shared/wording';
import { revealed } from '../../transcript/text/plain';
import { Alert, useAttempt } from '../../ui/Alert';
import { isComposing } from '../../ui/ime';
import { focusRef } from '../../ui/refs';
import { submitTo } from '../../ui/submit';
import { unfinished, unfinishedKey, useReviewing } from './context';

/** The rest of an outdated comment's lines are left out. */
const QUOTED_LINES = 6;

export const linesLabel = (line: number, last: number, removed: boolean): string =>
  `${removed ? 'removed ' : ''}${last > line ? `lines ${line} to ${last}` : `line ${line}`}`;

interface BoxProps {
  label: string;
  text: string;
  onEdit: (text: string) => void;
  onSave: () => Promise<unknown>;
  onCancel: () => void;
}

export function CommentBox({ label, text, onEdit, onSave, onCancel }: BoxProps): ReactNode {
  const [failure, attempt, busy] = useAttempt();
  const ready = text.trim() !== '' && !busy;
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const saving = event.key === 'Enter' && (event.ctrlKey || event.metaKey);
    if (isComposing(event) || !(saving || event.key === 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    if (saving) event.currentTarget.form?.requestSubmit();
    else if (text === '') onCancel();
    else event.currentTarget.closest<HTMLElement>('.review-diff')?.focus({ preventScroll: true });
  };
  return (
    <form className="comment" onSubmit={submitTo(() => ready && attempt(onSave()))}>
      <textarea
        ref={focusRef}
        className="field"
        aria-label={label}
        placeholder={label}
        maxLength={COMMENT_CHARS}
        value={text}
        onChange={(event) => onEdit(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <Alert text={failure} />
      <div className="comment-bar">
        <span className="muted spacer">The agent gets it when you press Send.</span>
        <button type="button" className="button small" onClick={onCancel}>
          Cancel
        </button>
        <button className="button small primary" disabled={!ready}>
          Save
        </button>
      </div>
    </form>
  );
}

/** One that is not `placed` under its lines quotes them. */
export function CommentCard({ comment, placed }: { comment: Comment; placed: boolean }): ReactNode {
  const { call, pane, refresh, mayWrite } = useReviewing();
  const { id, line, end_line, removed, quote, text, state, sent } = comment;
  const [edited, setEdited] = useState<string>();
  const [failure, attempt] = useAttempt();
  const where = linesLabel(line, end_line, removed);
  const update = (changes: { text?: string; resolved?: boolean }): Promise<void> =>
    call('comments.update', { id: pane, comment: id, ...changes }).then(refresh);
  if (edited !== undefined)
    return (
      <CommentBox
        label={`Comment on ${where}`}
        text={edited}
        onEdit={setEdited}
        onSave={() => update({ text: edited }).then(() => setEdited(undefined))}
        onCancel={() => setEdited(undefined)}
      />
    );
  const button = (label: string, act: () => unknown): ReactNode => (
    <button className="button small" onClick={() => attempt(Promise.resolve(act()))}>
      {label}
    </button>
  );
  const word = {
    draft: 'Not sent yet',
    sent: 'Sent',
    resolved: 'Resolved',
    outdated: sent ? 'Sent, and now outdated' : 'Outdated, so it will not be sent',
  }[state];
  return (
    <article className="comment" aria-label={`Comment on ${where}`} data-state={state}>
      {!placed && state !== 'resolved' && <pre>{revealed(quote.slice(0, QUOTED_LINES).join('\n'))}</pre>}
      <p>{text}</p>
      <Alert text={failure} />
      <div className="comment-bar">
        <span className="muted spacer">
          <strong>{word}</strong> · {where}
        </span>
        {mayWrite && state === 'draft' && button('Edit', () => setEdited(text))}
        {mayWrite &&
          state !== 'draft' &&
          button(state === 'resolved' ? 'Reopen' : 'Resolve', () =>
            update({ resolved: state !== 'resolved' }),
          )}
        {mayWrite && button('Delete', () => call('comments.delete', { id: pane, comment: id }).then(refresh))}
      </div>
    </article>
  );
}

/** It is there for as long as any comment has not been sent. */
export function SendBar(): ReactNode {
  const { call, pane, review, refresh, mayWrite, checkout } = useReviewing();
  const [failure, attempt, busy] = useAttempt();
  const drafts = review.comments.filter(({ state }) => state === 'draft').length;
  const open = useStore(unfinished, (all) =>
    Object.entries(all)
      .flatMap(([key, one]) =>
        one?.text && key === unfinishedKey(checkout, one.file.name) ? one.file.name : [],
      )
      .join(', '),
  );
  if (!mayWrite || (drafts === 0 && !failure)) return null;
  return (
    <div className="review-send">
      <div className="spacer">
        <Alert text={failure} />
        {!failure && (
          <span className="muted">
            {open
              ? `The comment that you are writing in ${open} is not saved yet.`
              : 'They go as one message, with their lines.'}
          </span>
        )}
      </div>
      {drafts > 0 && (
        <button
          className="button primary"
          data-send
          aria-busy={busy}
          onClick={() => busy || attempt(call('comments.send', { id: pane }).finally(refresh))}
        >
          <Send />
          Send {counted(drafts, 'comment')}
          {review.agent && ` to ${review.agent.name}`}
        </button>
      )}
    </div>
  );
}
