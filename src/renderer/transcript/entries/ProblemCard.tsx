// A failure, and what the person can do about it.
import { CircleAlert, CirclePause } from 'lucide-react';
import { type ReactNode, useTransition } from 'react';
import type { Problem } from '@shared/transcript';
import { useEntryActions } from '../entry-actions';
import { CopyButton } from '../text/CopyButton';
import { LongText } from '../text/LongText';
import { plainOutput, revealed } from '../text/plain';

interface Props {
  text: string;
  problem: Problem;
  fold: string;
  /** Nothing has happened since, so its buttons still apply. */
  current: boolean;
}

/** The end of what a program prints usually says why it failed. */
const DETAIL_LINES = 6;

export function ProblemCard({ text, problem, fold, current }: Props): ReactNode {
  const actions = useEntryActions();
  const [busy, start] = useTransition();
  const { kind, detail, command, retry, interrupted, logins = [] } = problem;
  const offers = [
    ...logins.map(({ id, name }) => actions.logIn && { label: name, act: () => actions.logIn?.(id) }),
    command &&
      actions.typeInDrawer && { label: 'Type it in the drawer', act: () => actions.typeInDrawer?.(command) },
    kind === 'resume' &&
      actions.retry && { label: 'Start a new conversation', act: () => actions.retry?.(true) },
    retry &&
      actions.retry && { label: interrupted ? 'Continue' : 'Retry', act: () => actions.retry?.(false) },
  ].flatMap((offer) => (offer && current ? [offer] : []));
  return (
    <div className="problem-card" data-current={current || undefined} data-interrupted={interrupted}>
      {interrupted ? <CirclePause aria-label="Interrupted" /> : <CircleAlert aria-label="Problem" />}
      <div>
        <LongText text={plainOutput(text)} fold={fold} />
        {detail && (
          <LongText
            className="tool-text muted"
            text={plainOutput(detail)}
            fold={`${fold} detail`}
            lines={DETAIL_LINES}
            from="end"
          />
        )}
        {command && (
          <>
            <p className="muted">
              {kind === 'missing' ? 'To install it' : kind === 'login' ? 'To log in' : 'To fix it'}, run:
            </p>
            <div className="problem-command">
              <code>{revealed(command)}</code>
              <CopyButton label="Copy command" text={command} />
            </div>
          </>
        )}
        {offers.length > 0 && (
          <div className="problem-actions">
            {offers.map(({ label, act }, index) => (
              <button
                key={label}
                className={index === 0 ? 'button primary' : 'button'}
                disabled={busy}
                onClick={() => start(act)}
              >
                {label}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
