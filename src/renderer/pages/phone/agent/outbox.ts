// A message that is being written on a phone. It stays until Tandem has taken it, and is taken once however often it is tried.
import { memoize } from 'es-toolkit';
import { createStore, type StoreApi } from 'zustand/vanilla';
import type { AttachmentRef } from '@shared/attachments';
import { NotSent } from '@shared/client/link';
import { messageOf, RequestError } from '@shared/errors';
import { Unconfirmed } from '../../../client/unconfirmed';

export interface Outgoing {
  text: string;
  attachments: AttachmentRef[];
  message_id: string;
  in_place_of?: string | undefined;
}

interface Saved {
  text: string;
  attachments: AttachmentRef[];
  /** The last try, which Tandem may have taken although no answer came. */
  tried?: Outgoing | undefined;
  /** The withdrawn message that is being edited, whose place in the queue it takes. */
  editing?: string | undefined;
}

interface OutboxState extends Saved {
  sending: boolean;
  failure?: string | undefined;
  /** It was written while a password was being asked for, so it is not saved. */
  maybeSecret?: boolean;
}

/** `crypto.randomUUID` is missing from a page that a proxy serves over plain HTTP. */
const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

const contentOf = ({ text, attachments }: Saved): string => JSON.stringify([text, attachments]);

export class Outbox {
  readonly store: StoreApi<OutboxState>;

  /** `storage` keeps it through a reload, which a phone's browser does unasked after a visit to the camera. */
  constructor(storage: Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>, key: string) {
    const saved = JSON.parse(storage.getItem(key) ?? 'null') as Saved | null;
    this.store = createStore<OutboxState>(() => ({ text: '', attachments: [], ...saved, sending: false }));
    this.store.subscribe(({ text, attachments, tried, editing, maybeSecret }) => {
      try {
        if (maybeSecret || (text === '' && attachments.length === 0)) storage.removeItem(key);
        else storage.setItem(key, JSON.stringify({ text, attachments, tried, editing } satisfies Saved));
      } catch (error) {
        console.error('The unsent message will not outlast a reload.', error);
      }
    });
  }

  write(text: string, prompted = false): void {
    this.store.setState(({ maybeSecret }) => ({
      text,
      maybeSecret: text !== '' && (prompted || maybeSecret),
    }));
    if (text === '') this.store.setState({ tried: undefined, editing: undefined, failure: undefined });
  }

  /** Gives whether it was taken. What has been typed meanwhile stays. */
  async send(deliver: (message: Outgoing) => Promise<unknown>): Promise<boolean> {
    const before = this.store.getState();
    const { text, attachments, tried, editing, sending } = before;
    if (sending) return false;
    // With the old id, a message that has been changed could be ignored as a repeat.
    const message =
      tried && contentOf(tried) === contentOf(before)
        ? tried
        : { text, attachments, message_id: newId(), in_place_of: editing };
    this.store.setState({ tried: message, sending: true, failure: undefined });
    try {
      await deliver(message);
    } catch (cause) {
      // That this try never left the page says nothing of an earlier one.
      const error = cause instanceof NotSent && message === tried ? new Unconfirmed('the message') : cause;
      const certain = error instanceof RequestError || error instanceof NotSent;
      const failure = messageOf(error) + (certain ? '' : ' Sent again as it is, it will not arrive twice.');
      this.store.setState({ sending: false, failure, ...(error instanceof NotSent && { tried: undefined }) });
      return false;
    }
    this.store.setState({ tried: undefined, editing: undefined, sending: false });
    const now = this.store.getState().text;
    if (now.startsWith(text)) this.write(now.slice(text.length).trimStart());
    return true;
  }
}

/** By a pane's id, with a subagent's after it. An outbox outlives its box, so a look at another pane loses nothing. */
export const outboxOf = memoize(
  (recipient: string) => new Outbox(sessionStorage, `tandem.outbox ${recipient}`),
);
