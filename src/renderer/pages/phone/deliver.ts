// Sends something that must be typed only once, over a network that may lose the request or only its reply.
import { RequestError } from '@shared/errors';
import { Unconfirmed } from '../../client/unconfirmed';

/** Keys that arrived later than this would meet a screen that the person has not seen. */
export const GIVE_UP_MS = 5000;
const RETRY_MS = 400;

/** `crypto.randomUUID` is missing from a page that a proxy serves over plain HTTP. */
export const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/**
 * Repeats `post`, which must carry one id throughout, until Tandem answers. It rejects with a `RequestError` only if
 * nothing can have been typed, and otherwise with `Unconfirmed`. `triedBefore` says that the id has been out already.
 */
export async function deliver<T>(
  what: string,
  post: (signal: AbortSignal) => Promise<T>,
  triedBefore = false,
): Promise<T> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), GIVE_UP_MS);
  try {
    for (let unanswered = triedBefore; !patience.signal.aborted; unanswered = true) {
      try {
        return await post(patience.signal);
      } catch (error) {
        if (error instanceof RequestError) throw unanswered ? new Unconfirmed(what, error) : error;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  } finally {
    clearTimeout(timer);
  }
  throw new Unconfirmed(what);
}
