// Why something failed, said beside the control that was used.
import { type ReactNode, useState } from 'react';
import { messageOf } from '@shared/errors';

interface Props {
  text: string | undefined;
  id?: string;
  className?: string;
}

/** Draws nothing without a `text`. */
export function Alert({ text, id, className = '' }: Props): ReactNode {
  return (
    text && (
      <p id={id} className={`problem ${className}`.trim()} role="alert">
        {text}
      </p>
    )
  );
}

/** Gives why the last work that was passed to `attempt` failed, if it did, and whether it is still under way. */
export function useAttempt(
  explain = messageOf,
): [failure: string | undefined, attempt: (work: Promise<unknown>) => void, busy: boolean] {
  const [{ failure, busy = false }, set] = useState<{ failure?: string; busy?: boolean }>({});
  const attempt = (work: Promise<unknown>): void => {
    set({ busy: true });
    work.then(
      () => set((last) => ({ ...last, busy: false })),
      (error: unknown) => set({ failure: explain(error) }),
    );
  };
  return [failure, attempt, busy];
}
