// Calls from an agent's page, on a network that may go quiet without closing anything.
import type { CallName, Input, Output } from '@shared/api';
import { messageOf, RequestError } from '@shared/errors';
import { call } from '../../../client/call';
import { Unconfirmed } from '../../../client/unconfirmed';

/** Longer than any of these calls takes on a poor network, and short enough to wait for. */
const ANSWER_MS = 20_000;
/** Long enough to read two sentences. */
const TOAST_MS = 8000;

/** Rejects with a sentence for the person, which calls the input `what`. Only a `RequestError` is sure to have had no effect. */
export async function ask<N extends CallName>(name: N, input: Input<N>, what = 'that'): Promise<Output<N>> {
  try {
    return await call(name, input, AbortSignal.timeout(ANSWER_MS));
  } catch (cause) {
    if (cause instanceof RequestError) throw cause;
    throw new Unconfirmed(what);
  }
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
