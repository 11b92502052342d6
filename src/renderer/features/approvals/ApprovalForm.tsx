// The one look of a question that only the person may answer. It never takes the keyboard by itself, so typing
// meant for a terminal cannot answer it.
import './approvals.css';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { Input } from '@shared/api';
import type { Approval } from '@shared/api/approvals';
import { messageOf, RequestError } from '@shared/errors';
import { ANSWER_CHARS } from '@shared/limits';
import { Unconfirmed } from '../../client/unconfirmed';
import { Hunks } from '../../transcript/diff/Hunks';
import { revealed } from '../../transcript/text/plain';
import { Alert } from '../../ui/Alert';
import { isComposing, onEnter } from '../../ui/ime';
import { focusRef } from '../../ui/refs';
import { QuestionField } from './QuestionField';
import { stretchesOf } from './stretches';

/** A click or key that comes sooner than a person could have read the card was meant for what was there before. */
const READING_MS = 400;

const WORDS: Partial<Record<Approval['kind'], [yes: string, no: string]>> = {
  question: ['Answer', 'Decline'],
  secret: ['Connect', 'Cancel'],
  host_key: ['Trust', 'Cancel'],
};

interface Props {
  approval: Approval;
  /** How many more approvals wait behind this one. */
  behind: number;
  send: (answer: Input<'approvals.answer'>) => Promise<unknown>;
  /** The approval had been settled already. Its card is about to go, so the page must say this elsewhere. */
  onTooLate: (text: string) => void;
  /** The approval was answered while it had the keyboard, which needs a new place. */
  onKeyboardLost?: () => void;
  /** Shown after the buttons. */
  children?: ReactNode;
}

export function ApprovalForm(props: Props): ReactNode {
  const { approval, behind, send, onTooLate, onKeyboardLost, children } = props;
  const { id, summary, detail, always, questions } = approval;
  const secret = approval.kind === 'secret';
  const [answers, setAnswers] = useState(secret ? [''] : (questions?.map(() => '') ?? []));
  /** Undefined until the person asks to give one. */
  const [reason, setReason] = useState<string>();
  const [failure, setFailure] = useState<string>();
  const stretches = useMemo(() => stretchesOf(detail ?? ''), [detail]);
  const [yes, no] = WORDS[questions ? 'question' : approval.kind] ?? ['Allow', 'Deny'];
  const answering = useRef(false);
  /** An answer went out, and no reply came. */
  const unconfirmed = useRef(false);
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), READING_MS);
    return () => clearTimeout(timer);
  }, []);

  const answer = async (allow: boolean, remember = false): Promise<void> => {
    if (!armed || answering.current) return;
    answering.current = true;
    const hadKeyboard = document.activeElement?.closest('.approval');
    try {
      await send({ id, allow, always: remember, answer: allow ? answers : (reason ?? []) });
    } catch (error) {
      answering.current = false;
      unconfirmed.current ||= error instanceof Unconfirmed;
      if (!(error instanceof RequestError && error.status === 409)) return setFailure(messageOf(error));
      // The person must not think that their Deny has stopped anything.
      const fate = unconfirmed.current
        ? 'That try was not used, but your earlier one may have been.'
        : 'Your answer was not used.';
      onTooLate(`${fate} ${error.message}`);
    }
    if (hadKeyboard) onKeyboardLost?.();
  };
  const button = (label: string, allow: boolean, remember = false): ReactNode => (
    <button
      type="button"
      className={`button small${allow === (reason === undefined) && !remember ? ' primary' : ''}`}
      title={remember ? always : undefined}
      aria-disabled={!armed}
      disabled={allow && answers.some((text) => (secret ? text : text.trim()) === '')}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => void answer(allow, remember)}
    >
      {label}
    </button>
  );

  return (
    <section className="approval" aria-label="Approval">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A long detail scrolls, and must do so by key too */}
      <div className="approval-text" tabIndex={detail ? 0 : undefined}>
        <h2>
          <span role="alert">{revealed(summary)}</span>
        </h2>
        {detail && (
          <div className="approval-detail" data-kind={approval.kind}>
            {stretches.map(({ text, lines }, index) =>
              lines ? (
                <Hunks key={index} name={summary.replace(/\?$/, '')} lines={lines} />
              ) : (
                <span key={index}>{revealed(text)}</span>
              ),
            )}
          </div>
        )}
        {secret && (
          <input
            className="field approval-secret"
            type="password"
            autoComplete="off"
            aria-label="Your answer for ssh"
            placeholder="Goes only to ssh, and is not stored"
            value={answers[0]}
            onChange={(event) => setAnswers([event.target.value])}
            onKeyDown={(event) =>
              event.key === 'Enter' && !isComposing(event) && answers[0] && void answer(true)
            }
          />
        )}
        {questions?.map((question, index) => (
          <QuestionField
            key={index}
            question={question}
            onChange={(text) => setAnswers(answers.with(index, text))}
            onSubmit={() => answers.every(Boolean) && void answer(true)}
          />
        ))}
        <Alert text={failure} />
      </div>
      {reason !== undefined && (
        <input
          ref={focusRef}
          className="field approval-reason"
          aria-label="Reason"
          placeholder="What should it do instead? Enter denies"
          maxLength={ANSWER_CHARS}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          onKeyDown={(event) => onEnter(() => answer(false))(event)}
        />
      )}
      <div className="approval-actions">
        {button(yes, true)}
        {always && button('Always', true, true)}
        {button(no, false)}
        {approval.kind === 'tool' && reason === undefined && (
          <button type="button" className="button small" onClick={() => setReason('')}>
            Say why not…
          </button>
        )}
        <span className="muted">
          {[always && `Always: ${always}`, behind > 0 && `${behind} more waiting`]
            .filter(Boolean)
            .join(' · ')}
        </span>
        {children}
      </div>
    </section>
  );
}
