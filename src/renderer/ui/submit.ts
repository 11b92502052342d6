import type { SubmitEvent } from 'react';

/** A form's handler that acts in the page, where the browser would load another. */
export const submitTo =
  (act: (form: HTMLFormElement) => unknown) =>
  (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    act(event.currentTarget);
  };
