// Keeps a stream open through sleep and changes of network. A hidden page holds none open.
import { create } from 'zustand';
import { messageOf } from '@shared/errors';
import { isRefusal } from '../../client/session';

const FIRST_RETRY_MS = 250;
/** Few phones say when a Wi-Fi network starts to work again, so the page never waits longer than this. */
const LAST_RETRY_MS = 4000;
/** A request over a network that has gone is never answered. */
const CONNECT_MS = 10_000;

export interface Stream {
  open(signal: AbortSignal): Promise<Response>;
  /** Settles when the stream has ended. */
  read(response: Response, signal: AbortSignal): Promise<void>;
  /** It ended, or could not be opened, and will be tried again. */
  lost(): void;
}

/** What Tandem said to each stream that it is turning away. */
const useRefusals = create<ReadonlyMap<Stream, string>>(() => new Map());

/** Why Tandem, although it can be reached, will not open one of the page's streams. */
export const useRefusal = (): string | undefined => useRefusals((all) => [...all.values()][0]);

function noteRefusal(stream: Stream, refusal: string | undefined): void {
  const all = new Map(useRefusals.getState());
  if (refusal) all.set(stream, refusal);
  else all.delete(stream);
  useRefusals.setState(all, true);
}

const doubts = new EventTarget();

/** Opens every stream again. A connection from before a change of network may be dead without showing it. */
export const reconnectAll = (): void => void doubts.dispatchEvent(new Event('doubt'));
addEventListener('online', reconnectAll);
addEventListener('offline', reconnectAll);
document.addEventListener('visibilitychange', reconnectAll);

/** With no `ms`, only `signal` ends it. */
export function pause(ms: number | undefined, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    signal?.addEventListener('abort', () => resolve());
    if (ms !== undefined) setTimeout(resolve, ms);
  });
}

/** It goes on until `signal` aborts, or Tandem answers that it does not know this device. */
export async function keepOpen(stream: Stream, signal: AbortSignal): Promise<'stopped' | 'revoked'> {
  let attempt = new AbortController();
  let retryMs = FIRST_RETRY_MS;
  const again = (): void => {
    retryMs = FIRST_RETRY_MS;
    attempt.abort();
  };
  signal.addEventListener('abort', again);
  doubts.addEventListener('doubt', again, { signal });
  while (!signal.aborted) {
    attempt = new AbortController();
    if (document.hidden) {
      await pause(undefined, attempt.signal);
      continue;
    }
    const unanswered = setTimeout(again, CONNECT_MS);
    try {
      const response = await stream.open(attempt.signal).finally(() => clearTimeout(unanswered));
      retryMs = FIRST_RETRY_MS;
      noteRefusal(stream, undefined);
      await stream.read(response, attempt.signal);
    } catch (error) {
      // A 404 is for a pane that has gone, which the page says in its own words.
      noteRefusal(stream, isRefusal(error, 403) || isRefusal(error, 429) ? messageOf(error) : undefined);
      if (isRefusal(error, 401)) return 'revoked';
    }
    if (signal.aborted) break;
    stream.lost();
    await pause(retryMs, attempt.signal);
    retryMs = Math.min(LAST_RETRY_MS, retryMs * 2);
  }
  noteRefusal(stream, undefined);
  return 'stopped';
}
