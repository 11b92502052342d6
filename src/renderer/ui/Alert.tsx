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

/** Gives why the last work that was passed to `attempt` failed, if it did. */
export function useAttempt(): [failure: string | undefined, attempt: (work: Promise<unknown>) => void] {
  const [failure, setFailure] = useState<string>();
  const attempt = (work: Promise<unknown>): void => {
    setFailure(undefined);
    work.catch((error: unknown) => setFailure(messageOf(error)));
  };
  return [failure, attempt];
}
