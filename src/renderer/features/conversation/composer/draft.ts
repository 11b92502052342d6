// The text and attachments in one pane's composer: saving, sending and adding to them, without ever losing any.
import { createStore, type StoreApi } from 'zustand/vanilla';
import { type AttachmentRef, MESSAGE_FILES } from '@shared/attachments';
import { type DraftContent, hasFile, mergedDraft, paragraphs } from '@shared/draft';
import { messageOf } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { MESSAGE_CHARS } from '@shared/limits';
import { refsOf, type Tile } from '../../../transcript/attachments/tile';
import { listed } from '../../../transcript/attachments/wording';
import { Tray, type TrayClient } from '../attachments/tray';
import { deliver } from './deliver';
import { DraftSync, type StoredDraft } from './draft-sync';
import { Recall } from './recall';

/** sudo and ssh pause this long after a wrong password, and the person may already be typing it again. */
const RETYPING_MS = 4000;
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

/** What was typed around `part`. If `part` itself has been edited, that is all of `text`. */
const without = (text: string, part: string): string => text.replace(part, '');

const hasFailed = ({ state }: Tile): boolean => state === 'failed';

interface Outgoing {
  text: string;
  tiles: readonly Tile[];
}

export class Draft {
  readonly store: StoreApi<DraftState>;
  readonly tray: Tray;
  /** When its composer last took the keyboard. */
  usedMs = 0;
  /** Until when what is typed may be a password. */
  #promptedUntil = -Infinity;
  readonly #stopWatching: () => void;
  readonly #sync: DraftSync;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The parts that Enter was pressed for, and that have not been accepted yet. */
  #sending: Outgoing[] = [];
  /** A send that failed may still have arrived, so the same message goes again under the same id. */
  #attempt: { content: string; message_id: string } | undefined;
  /** The text that waits for the uploads. Changing it calls the message off, and typing after it does not. */
  #held = '';
  #recall: Recall | undefined;

  constructor(
    private readonly client: TrayClient,
    private readonly id: PaneId,
    saved: string,
    attachments: AttachmentRef[] = [],
  ) {
    this.store = createStore<DraftState>(() => ({ text: saved, problem: undefined }));
    this.tray = new Tray(client);
    void this.attempt(() => this.tray.restore(attachments));
    this.#sync = new DraftSync({ text: saved, attachments }, (base, theirs) => this.#takeIn(base, theirs));
    this.#stopWatching = this.tray.store.subscribe(({ tiles }, before) => {
      if (tiles === before.tiles) return;
      this.#saveSoon();
      if (before.tiles.some(hasFailed) && !tiles.some(hasFailed)) this.type(this.text);
    });
  }

  get text(): string {
    return this.store.getState().text;
  }

  get maybeSecret(): boolean {
    return this.store.getState().maybeSecret ?? false;
  }

  /** Call it when the draft's pane has closed. */
  close(): void {
    this.#stopWatching();
    this.tray.close();
  }

  /** The stored draft, each time that the page hears of it. */
  follow(stored: StoredDraft): void {
    this.#sync.hear(stored);
  }

  use(): void {
    this.usedMs = Date.now();
  }

  /** The person has changed the text with their own keys. */
  edit(text: string): void {
    if (performance.now() < this.#promptedUntil) this.store.setState({ maybeSecret: true });
    this.type(text);
  }

  type(text: string): void {
    if (this.tray.holding && !text.includes(this.#held)) this.tray.release();
    this.store.setState({ text, problem: text.length > MESSAGE_CHARS ? TOO_LONG : undefined });
    if (text === '' && !this.#recall?.setAside) this.store.setState({ maybeSecret: undefined });
    // The same words, written anew, are another message.
    if (text === '' && this.tray.tiles.length === 0) this.#attempt = undefined;
    this.#saveSoon();
  }

  /** `goneMs` is when the prompt went. */
  setPrompted(prompted: boolean, goneMs = performance.now()): void {
    this.#promptedUntil = prompted ? Infinity : Math.min(this.#promptedUntil, goneMs + RETYPING_MS);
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
    const content = this.#toSave();
    // A message that is on its way is still in the box, and would be saved back into the draft that it has left.
    if (this.#sending.length > 0 || this.maybeSecret) return;
    if (this.#sync.has(content) || content.text.length > MESSAGE_CHARS) return;
    const fields = { id: this.id, draft: content.text, draft_attachments: content.attachments };
    try {
      await this.#sync.write(content, (draft_base) =>
        this.client.call('conversation.update', { ...fields, draft_base }),
      );
    } catch (error) {
      this.store.setState({ problem: `The draft was not saved. ${messageOf(error)}` });
    }
  }

  /** Sends the text as it is now, with the attachments once they have all been stored. */
  async send(): Promise<void> {
    const text = this.#sending.reduce((rest, each) => without(rest, each.text), this.text);
    if (text.length > MESSAGE_CHARS) return;
    this.#held = text;
    if (this.tray.busy && !(await this.tray.hold())) return;
    const taken = new Set(this.#sending.flatMap(({ tiles }) => tiles.map(({ key }) => key)));
    const tiles = this.tray.tiles.filter(({ key }) => !taken.has(key));
    const failed = listed(tiles.filter(hasFailed).map(({ name }) => name));
    if (failed)
      return this.store.setState({
        problem: `Not sent: ${failed} could not be attached. Retry or remove what failed.`,
      });
    if (text.trim() === '' && tiles.length === 0) return;
    if (this.#sending.push({ text, tiles }) > 1) return;
    await this.attempt(async () => {
      for (let next = this.#sending[0]; next; next = this.#sending[0]) await this.#deliver(next);
    });
  }

  /** Takes back a queued message that has `files` attachments, by way of the stored draft, so a lost reply cannot lose it. */
  withdraw(message_id: string, files = 0): Promise<void> {
    return this.attempt(async () => {
      if (this.tray.tiles.length + files > MESSAGE_FILES)
        throw new Error(
          `A message can carry at most ${MESSAGE_FILES} files. Remove some here before withdrawing that one.`,
        );
      await this.save();
      await this.client.call('conversation.withdraw', { id: this.id, message_id, to_draft: true });
      this.tray.release();
    });
  }

  /** Shows the message before or after the one in the box. */
  recall(back: boolean): Promise<void> {
    return this.attempt(async () => {
      if (back && this.#recall?.setAside === undefined) {
        const page = { id: this.id, kind: 'user', limit: RECALLED_MESSAGES } as const;
        const { entries } = await this.client.call('conversation.transcript', page);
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

  async #deliver(outgoing: Outgoing): Promise<void> {
    const message = { id: this.id, text: outgoing.text, attachments: refsOf(outgoing.tiles) };
    const content = JSON.stringify(message);
    if (this.#attempt?.content !== content) this.#attempt = { content, message_id: crypto.randomUUID() };
    const { message_id } = this.#attempt;
    const left = {
      text: this.maybeSecret ? '' : this.#textAfter(outgoing),
      attachments: refsOf(
        this.tray.tiles.filter(({ key }) => !outgoing.tiles.some((sent) => sent.key === key)),
      ),
    };
    try {
      await this.#sync.write(left, async (base) => {
        const reply = await deliver(this.client, { ...message, message_id, from_draft: { left, base } });
        this.#accepted(outgoing);
        return reply;
      });
    } catch (error) {
      this.#sending = [];
      throw error;
    } finally {
      void this.save();
    }
  }

  #accepted(outgoing: Outgoing): void {
    const text = this.#textAfter(outgoing);
    this.tray.clear(outgoing.tiles.map(({ key }) => key));
    this.#sending.shift();
    this.#attempt = undefined;
    this.#recall = undefined;
    this.type(text);
  }

  #textAfter({ text }: Outgoing): string {
    const rest = without(this.text, text);
    const setAside = this.#recall?.setAside;
    return setAside ? paragraphs(setAside, rest) : rest;
  }

  /** Another page has changed the stored draft, or a withdrawn message has joined it. */
  #takeIn(base: DraftContent, theirs: DraftContent): void {
    const mine = this.#toSave();
    const { text, attachments } = mergedDraft(base, mine, theirs);
    const gone = this.tray.tiles.filter((tile) => !refsOf([tile]).some((ref) => hasFile(attachments, ref)));
    if (gone.length > 0) this.tray.remove(gone.map(({ key }) => key));
    void this.attempt(() => this.tray.restore(attachments.filter((ref) => !hasFile(mine.attachments, ref))));
    this.#recall = undefined;
    this.type(text);
  }

  #saveSoon(): void {
    this.#timer ??= setTimeout(() => void this.save(), SAVE_MS);
  }

  #toSave(): DraftContent {
    return { text: this.#unsent(), attachments: refsOf(this.tray.tiles) };
  }

  /** All that the person has written and not sent. */
  #unsent(): string {
    const setAside = this.#recall?.setAside;
    if (setAside === undefined) return this.text;
    return this.#recall?.isUnedited(this.text) ? setAside : paragraphs(setAside, this.text);
  }
}
