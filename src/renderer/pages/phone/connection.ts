// The viewer stream as a store: what this device may see, and whether that is current.
import { create } from 'zustand';
import type { PaneId } from '@shared/ids';
import type { Unsubscribe } from '@shared/signal';
import {
  CHECK_IN_MS,
  CHECKS_IN_HEADER,
  PULSE_MS,
  type ViewerMessage,
  type ViewerState,
} from '@shared/viewer';
import { call, requestOperation } from '../../client/call';
import { eventsOf } from '../../client/events';
import { keepOpen, reconnectAll } from './reconnect';

/** Two pulses missed, with time for a slow network. */
const SILENCE_MS = 2.5 * PULSE_MS;

export type ConversationMessage = Exclude<ViewerMessage, { type: 'viewer' | 'pulse' }>;

export interface Connection {
  link: 'connecting' | 'live' | 'lost' | 'revoked';
  /** The last that was sent, which is kept while the page reconnects. */
  state: ViewerState | undefined;
  /** How many terminals on the page are without their feed. */
  feedsDown: number;
}

export const useConnection = create<Connection>(() => ({
  link: 'connecting',
  state: undefined,
  feedsDown: 0,
}));

/** Whether this device may type, message agents and answer approvals. */
export const useCanType = (): boolean => useConnection(({ state }) => (state?.grant ?? 'view') !== 'view');

let opened: PaneId | undefined;
let followed: { pane: PaneId; listener: (message: ConversationMessage) => void } | undefined;
let running: AbortController | undefined;

/** Any bytes count as a sign of life, since one long conversation can take a slow network many pulses to carry. */
async function* whileAlive(response: Response): AsyncGenerator<ViewerMessage> {
  let silence = setTimeout(reconnectAll, SILENCE_MS);
  const listening = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      clearTimeout(silence);
      silence = setTimeout(reconnectAll, SILENCE_MS);
      controller.enqueue(chunk);
    },
  });
  try {
    for await (const { type, fields } of eventsOf(new Response(response.body?.pipeThrough(listening))))
      yield { type, ...fields } as ViewerMessage;
  } finally {
    clearTimeout(silence);
  }
}

async function run(): Promise<void> {
  running?.abort();
  running = new AbortController();
  const conversation = followed;
  const ending = await keepOpen(
    {
      open: (signal) =>
        requestOperation('viewer.messages', { pane: conversation?.pane ?? opened }, signal, {
          [CHECKS_IN_HEADER]: '1',
        }),
      async read(response, signal) {
        for await (const message of whileAlive(response)) {
          if (signal.aborted) return;
          if (message.type === 'viewer') useConnection.setState({ link: 'live', state: message.state });
          else if (message.type !== 'pulse' && conversation === followed) conversation?.listener(message);
        }
      },
      lost: () => useConnection.setState({ link: 'lost' }),
    },
    running.signal,
  );
  if (ending === 'revoked') useConnection.setState({ link: 'revoked', state: undefined });
}

export function connect(): Unsubscribe {
  void run();
  // A check-in that fails needs no handling: the stream notices the same break.
  const checkIn = (): unknown =>
    Promise.allSettled([call('viewer.hello', {}, AbortSignal.timeout(CHECK_IN_MS))]);
  const timer = setInterval(() => document.hidden || checkIn(), CHECK_IN_MS);
  return () => {
    clearInterval(timer);
    running?.abort();
    running = undefined;
    useConnection.setState({ link: 'connecting', state: undefined });
  };
}

/** Tells Tandem which pane is on the screen, so that it looks out for password prompts there. */
export function setOpened(pane: PaneId | undefined): void {
  if (pane === opened) return;
  opened = pane;
  if (running && !followed) void run();
}

/** One conversation at a time. It starts with a whole `transcript`, as it does again after every reconnection. */
export function followConversation(
  pane: PaneId,
  listener: (message: ConversationMessage) => void,
): Unsubscribe {
  const mine = (followed = { pane, listener });
  if (running) void run();
  return () => {
    if (followed !== mine) return;
    followed = undefined;
    if (running) void run();
  };
}
