// Follows a shell's feed across broken connections, resuming each time from the last byte drawn.
import type { Terminal } from '@xterm/xterm';
import type { FeedEvent } from '@shared/feed';
import type { ShellId } from '@shared/ids';
import { CHECKS_IN_HEADER } from '@shared/viewer';
import { eventsOf, type ServerEvent } from '../../client/events';
import { request } from '../../client/session';
import { paint } from '../../terminal/xterm';
import { useConnection } from './connection';
import { keepOpen } from './reconnect';

function feedEvent({ type, fields: { data64, ...rest } }: ServerEvent): FeedEvent {
  const data =
    typeof data64 === 'string' ? { data: Uint8Array.from(atob(data64), (byte) => byte.charCodeAt(0)) } : {};
  return { type, ...rest, ...data } as FeedEvent;
}

/** Until `signal` aborts or the shell exits. It is the viewer stream that says when a shell may no longer be seen. */
export function follow(shell: ShellId, terminal: Terminal, signal: AbortSignal): void {
  const following = new AbortController();
  let lastId: string | undefined;
  let down = false;
  const setDown = (now: boolean): void => {
    const change = Number(now) - Number(down);
    down = now;
    useConnection.setState(({ feedsDown }) => ({ feedsDown: feedsDown + change }));
  };
  signal.addEventListener('abort', () => following.abort());
  following.signal.addEventListener('abort', () => setDown(false));
  setDown(true);
  void keepOpen(
    {
      open: (attempt) =>
        request(`/agentmux/viewer/terminals/${encodeURIComponent(shell)}/feed`, {
          headers: { [CHECKS_IN_HEADER]: '1', ...(lastId && { 'Last-Event-ID': lastId }) },
          signal: attempt,
        }),
      async read(response, attempt) {
        setDown(false);
        for await (const sent of eventsOf(response)) {
          if (attempt.aborted) return;
          if (sent.type === 'exit') return following.abort();
          lastId = sent.id ?? lastId;
          paint(terminal, feedEvent(sent));
          // Waiting for the terminal to parse it is the feed's backpressure.
          await new Promise<void>((resolve) => terminal.write('', resolve));
        }
      },
      lost: () => setDown(true),
    },
    following.signal,
  );
}
