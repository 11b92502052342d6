// The text in one pane's composer: saving it, sending it and adding to it, without ever losing any.
import { createStore, type StoreApi } from 'zustand/vanilla';
import { messageOf } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { MESSAGE_CHARS } from '@shared/limits';
import type { Client } from '../client/client';
import { Recall } from './recall';
import { paragraphs, without } from './text';

/** The most typing that a crash can lose. */
const SAVE_MS = 300;
/** More than anyone steps back through, a key press at a time. */
const RECALLED_MESSAGES = 100;
const TOO_LONG = `A message can have at most ${MESSAGE_CHARS.toLocaleString('en')} characters. Shorten this one to send or save it.`;

export interface DraftState {
  text: string;
  /** Why the last thing that the person asked for was refused. */
  problem: string | undefined;
  /** Some of it was typed while a password prompt waited. It is not saved, and Enter does not send it. */
  maybeSecret?: true;
}

export class Draft {
  readonly store: StoreApi<DraftState>;
  /** When its composer last took the keyboard. */
  usedMs = 0;
  /** A password prompt is waiting in its pane's drawer. */
  #prompted = false;
  readonly #client: Pick<Client, 'call'>;
  readonly #id: PaneId;
  #saved: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The parts of the text that Enter was pressed for, and that have not been accepted yet. */
  #sending: string[] = [];
  /** A send that failed may still have arrived, so the same text goes again under the same id. */
  #attempt: { text: string; message_id: string } | undefined;
  #recall: Recall | undefined;

  constructor(client: Pick<Client, 'call'>, id: PaneId, saved: string) {
    this.#client = client;
    this.#id = id;
    this.#saved = saved;
    this.store = createStore<DraftState>(() => ({ text: saved, problem: undefined }));
  }

  get text(): string {
    return this.store.getState().text;
  }

  get maybeSecret(): boolean {
    return this.store.getState().maybeSecret ?? false;
  }

  use(): void {
    this.usedMs = Date.now();
  }

  /** The person has changed the text with their own keys. */
  edit(text: string): void {
    if (this.#prompted) this.store.setState({ maybeSecret: true });
    this.type(text);
  }

  type(text: string): void {
    this.store.setState({ text, problem: text.length > MESSAGE_CHARS ? TOO_LONG : undefined });
    if (text === '' && !this.#recall?.setAside) this.store.setState({ maybeSecret: undefined });
    this.#timer ??= setTimeout(() => void this.save(), SAVE_MS);
  }

  setPrompted(prompted: boolean): void {
    this.#prompted = prompted;
  }

  /** Puts a paragraph after what is there. */
  add(more: string): void {
    const text = paragraphs(this.#unsent(), more);
    this.#recall = undefined;
    this.type(text);
    void this.save();
  }

  async save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const draft = this.#unsent();
    if (draft === this.#saved || draft.length > MESSAGE_CHARS || this.maybeSecret) return;
    this.#saved = draft;
    try {
      await this.#client.call('conversation.update', { id: this.#id, draft });
    } catch (error) {
      this.#saved = undefined;
      this.store.setState({ problem: `The draft was not saved. ${messageOf(error)}` });
    }
  }

  async send(): Promise<void> {
    const fresh = this.#sending.reduce(without, this.text);
    if (fresh.trim() === '' || fresh.length > MESSAGE_CHARS) return;
    if (this.#sending.push(fresh) > 1) return;
    await this.attempt(async () => {
      for (let text = this.#sending[0]; text !== undefined; text = this.#sending[0]) {
        if (this.#attempt?.text !== text) this.#attempt = { text, message_id: crypto.randomUUID() };
        await this.#client.call('conversation.send', { id: this.#id, ...this.#attempt }).catch((error) => {
          this.#sending = [];
          throw error;
        });
        this.#accepted(text);
      }
    });
  }

  withdraw(message_id: string): Promise<void> {
    return this.attempt(async () => {
      const { text } = await this.#client.call('conversation.withdraw', { id: this.#id, message_id });
      this.add(text);
    });
  }

  /** Shows the message before or after the one in the box. */
  recall(back: boolean): Promise<void> {
    return this.attempt(async () => {
      if (back && this.#recall?.setAside === undefined) {
        const page = { id: this.#id, kind: 'user', limit: RECALLED_MESSAGES } as const;
        const { entries } = await this.#client.call('conversation.transcript', page);
        if (this.#recall?.setAside === undefined) this.#recall = new Recall(entries.map(({ text }) => text));
      }
      const text = this.#recall?.step(back, this.text);
      if (text !== undefined) this.type(text);
    });
  }

  /** Does some work, and shows why beside the box if it is refused. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    if (this.text.length <= MESSAGE_CHARS) this.store.setState({ problem: undefined });
    try {
      await work();
    } catch (error) {
      this.store.setState({ problem: messageOf(error) });
    }
  }

  #accepted(text: string): void {
    const rest = without(this.text, text);
    const setAside = this.#recall?.setAside;
    this.#sending.shift();
    this.#attempt = undefined;
    this.#recall = undefined;
    this.type(setAside ? paragraphs(setAside, rest) : rest);
    void this.save();
  }

  /** All that the person has written and not sent. */
  #unsent(): string {
    const setAside = this.#recall?.setAside;
    if (setAside === undefined) return this.text;
    return this.#recall?.isUnedited(this.text) ? setAside : paragraphs(setAside, this.text);
  }
}
