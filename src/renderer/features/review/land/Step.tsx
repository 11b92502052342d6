// The parts that each step of landing is made of.
import { type ReactNode, useState } from 'react';
import { Alert, useAttempt } from '../../../ui/Alert';
import { onFirstClick } from '../../../ui/first-click';
import { useReviewing } from '../context';

/** A button may go once its work is done, and then leaves the keyboard to its panel. */
const handBackKeyboard = (button: HTMLElement | null) => (): void => {
  if (document.activeElement === button) button?.closest('aside')?.focus();
};

export function Step({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="land-step" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** Text that outlasts the review's closing, so that a stray Escape loses nothing. */
export function useKept(key: string): [string | undefined, (text: string | undefined) => void] {
  const [text, setText] = useState(sessionStorage.getItem(key) ?? undefined);
  const keep = (next: string | undefined): void => {
    if (next === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, next);
    setText(next);
  };
  return [text, keep];
}

/** Ctrl+Enter or Cmd+Enter presses its step's first button. */
export function Message({
  label,
  text,
  onEdit,
}: {
  label: string;
  text: string;
  onEdit: (text: string) => void;
}): ReactNode {
  return (
    <textarea
      className="field"
      aria-label={label}
      placeholder="What it does, and why"
      value={text}
      onChange={({ target }) => onEdit(target.value)}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === 'Enter' && (ctrlKey || metaKey))
          currentTarget.parentElement?.querySelector('button')?.click();
      }}
    />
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
        ref={handBackKeyboard}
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
