// The parts that each step of landing is made of.
import { type ReactNode, useState } from 'react';
import { Alert, useAttempt } from '../../../ui/Alert';
import { onFirstClick } from '../../../ui/first-click';
import { useReviewing } from '../context';

export function Step({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="land-step" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

interface ActionProps {
  children: ReactNode;
  look?: '' | 'primary' | 'danger' | 'small';
  disabled?: boolean;
  /** What it is about to do. */
  above?: ReactNode;
  run: () => Promise<unknown>;
}

/** A button that shows while its work is under way, and then why that failed. */
export function Action({ children, look = '', disabled, above, run }: ActionProps): ReactNode {
  const [failure, attempt, busy] = useAttempt();
  return (
    <>
      {above}
      <button
        className={`button ${look}`}
        disabled={disabled}
        aria-busy={busy}
        onClick={onFirstClick(() => busy || attempt(run()))}
      >
        {children}
        {busy && '…'}
      </button>
      <Alert className="land-failure" text={failure} />
    </>
  );
}

/** Gives the checkout's agent a message. Draw it with a key that changes when there is something new to tell. */
export function Tell({
  children,
  look,
  text,
}: Pick<ActionProps, 'children' | 'look'> & { text: () => string | Promise<string> }): ReactNode {
  const { call, pane, review } = useReviewing();
  const [told, setTold] = useState(false);
  if (told) return <output className="muted">Sent to {review.agent?.name}.</output>;
  return (
    review.agent && (
      <Action
        look={look}
        run={async () => call('review.tell', { id: pane, text: await text() }).then(() => setTold(true))}
      >
        {children}
      </Action>
    )
  );
}
