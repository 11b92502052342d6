// Sends a page one conversation: its end, and then what changes, gathered into frames. While the page is behind,
// changes go on being gathered, so nothing queues for it.
import type { DownMessage } from '@shared/channel';
import type { PaneId } from '@shared/ids';
import type { Unsubscribe } from '@shared/signal';
import type { EntryChange } from '@shared/transcript';
import type { Conversation } from '../../agents/conversation/conversation';

/** More than fills a window. The page asks for earlier ones as the person scrolls. */
const FIRST_ENTRIES = 100;
/** Between updates. The page parses Markdown again for each, and at this rate text still seems to flow. */
const FRAME_MS = 33;

export class Follower {
  readonly #subscriptions: Unsubscribe[];
  readonly #flush: () => void;
  readonly #changes = new Map<number, EntryChange>();
  #stateChanged = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    pane: PaneId,
    conversation: Conversation,
    send: (message: DownMessage) => void,
    private readonly hasRoom: () => boolean,
  ) {
    const { transcript } = conversation;
    send({
      type: 'transcript',
      pane,
      ...transcript.page({ limit: FIRST_ENTRIES }),
      state: conversation.state,
    });
    this.#flush = () => {
      if (this.#changes.size > 0) send({ type: 'entries', pane, changes: [...this.#changes.values()] });
      if (this.#stateChanged) send({ type: 'conversation', pane, state: conversation.state });
    };
    this.#subscriptions = [
      transcript.changed.on((change) => this.#gather(change)),
      conversation.changed.on(() => {
        this.#stateChanged = true;
        this.#flushSoon();
      }),
    ];
  }

  flush(): void {
    this.#flush();
    this.#changes.clear();
    this.#stateChanged = false;
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** The page may have room again. */
  pump(): void {
    if (this.#changes.size > 0 || this.#stateChanged) this.#flushSoon();
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    clearTimeout(this.#timer);
  }

  #gather(change: EntryChange): void {
    const id = 'entry' in change ? change.entry.id : change.id;
    const earlier = this.#changes.get(id);
    if ('entry' in change || !earlier) this.#changes.set(id, change);
    else if ('entry' in earlier)
      this.#changes.set(id, { entry: { ...earlier.entry, text: earlier.entry.text + change.append } });
    else this.#changes.set(id, { id, append: earlier.append + change.append });
    this.#flushSoon();
  }

  #flushSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.hasRoom()) this.flush();
    }, FRAME_MS);
  }
}
