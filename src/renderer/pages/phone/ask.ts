// Calls from the phone page, on a network that may go quiet without closing anything.
import type { CallName, Input, Output } from '@shared/api';
import { Unanswered } from '@shared/client/link';
import { messageOf } from '@shared/errors';
import { Unconfirmed } from '../../client/unconfirmed';
import { link } from './connection';

/** A call waits this long for a connection. A tap that took effect later than that would be a surprise. */
const SEND_MS = 5000;
/** Longer than any of these calls takes on a poor network, and short enough to wait for. */
const ANSWER_MS = 20_000;
/** Long enough to read two sentences. */
const TOAST_MS = 8000;

/** Rejects with a sentence for the person, which calls the input `what`. After `Unconfirmed` it may have had its effect. */
export function ask<N extends CallName>(name: N, input: Input<N>, what = 'that'): Promise<Output<N>> {
  return new Promise((resolve, reject) => {
    const until = AbortSignal.timeout(SEND_MS);
    const doubt = (): void => reject(new Unconfirmed(what));
    const timer = setTimeout(doubt, ANSWER_MS);
    void link
      .call(name, input, until)
      .then(resolve, (error: Error) => (error instanceof Unanswered ? doubt() : reject(error)))
      .finally(() => clearTimeout(timer));
    // A task later, by when a call that never left the page has been rejected as not sent.
    until.addEventListener('abort', () => link.state.getState().phase === 'live' || setTimeout(doubt));
  });
}

/** For a call that changes nothing, and so can wait through a break. */
export function read<N extends CallName>(name: N, input: Input<N>): Promise<Output<N>> {
  return link.call(name, input, AbortSignal.timeout(ANSWER_MS));
}

/** Says something over the page, where it outlasts the card or row that it is about. */
export function tell(text: string): void {
  document.querySelector('.phone-told')?.remove();
  const toast = Object.assign(document.createElement('p'), {
    className: 'phone-told',
    role: 'alert',
    textContent: text,
  });
  document.body.append(toast);
  setTimeout(() => toast.remove(), TOAST_MS);
}

/** Nothing if it failed, and the person has then been told. */
export function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    tell(messageOf(error));
    return undefined;
  });
}
