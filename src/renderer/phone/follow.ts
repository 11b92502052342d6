// Follows a shell's feed across broken connections. It reads the events itself, because EventSource cannot send a token.
import type { FeedEvent } from '@shared/feed';
import { isRefusal, request } from './api';

export type FeedStatus = 'connecting' | 'live' | 'exited' | 'gone' | 'revoked';

export interface FeedListener {
  event(event: FeedEvent): void;
  status(status: FeedStatus): void;
}

const RETRY_MS = 1000;
/** The server speaks every 15 s, so this much silence is a dead connection. */
const SILENCE_MS = 40_000;

function parse(block: string): { id: string | undefined; event: FeedEvent } | undefined {
  const field = (name: string): string | undefined => new RegExp(`^${name}: (.*)$`, 'm').exec(block)?.[1];
  const type = field('event');
  if (!type) return undefined;
  const { data64, ...rest } = JSON.parse(field('data') ?? '{}') as { data64?: string };
  const data =
    data64 === undefined ? {} : { data: Uint8Array.from(atob(data64), (byte) => byte.charCodeAt(0)) };
  return { id: field('id'), event: { type, ...rest, ...data } as FeedEvent };
}

async function* blocksOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  while (reader) {
    const silence = setTimeout(() => void reader.cancel(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const blocks = (rest + value).split('\n\n');
    rest = blocks.pop() ?? '';
    yield* blocks;
  }
}

/** `drained` resolves when the terminal has parsed all it was given; waiting for it is the feed's backpressure. */
export async function follow(
  shell: string,
  listener: FeedListener,
  drained: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  let lastId: string | undefined;
  let exited = false;
  while (!signal.aborted) {
    try {
      const headers: Record<string, string> = lastId ? { 'Last-Event-ID': lastId } : {};
      const response = await request(`terminals/${encodeURIComponent(shell)}/feed`, { headers, signal });
      if (!exited) listener.status('live');
      for await (const block of blocksOf(response)) {
        const parsed = parse(block);
        if (!parsed) continue;
        lastId = parsed.id ?? lastId;
        listener.event(parsed.event);
        // An exited shell is asked for again, since Restart gives its pane a new process under the same id.
        if (parsed.event.type !== 'reset') {
          exited = parsed.event.type === 'exit';
          listener.status(exited ? 'exited' : 'live');
        }
        await drained();
      }
    } catch (error) {
      if (isRefusal(error, 401)) return listener.status('revoked');
      if (isRefusal(error, 404)) return listener.status('gone');
    }
    // However it ended, the next request's answer says whether the shell or this device's right to it has gone.
    if (signal.aborted) return;
    if (!exited) listener.status('connecting');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
