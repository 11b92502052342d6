// What has happened in the open panes: questions, finished turns and failures.
import { randomUUID } from 'node:crypto';
import type { InboxEvent } from '@shared/api/inbox';
import type { PaneId } from '@shared/ids';
import { INBOX_EVENTS, INBOX_EVENTS_FOR_A_PANE } from '@shared/limits';
import type { Common } from '../../storage/common';
import type { EventRecord } from '../../storage/database/inbox-store';
import type { PaneLifecycle } from '../panes/lifecycle';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Question, Statuses } from '../panes/statuses';

export interface InboxOptions extends Common<'store' | 'changed'> {
  panes: Panes;
  lifecycle: PaneLifecycle;
  statuses: Statuses;
}

const isOf = ({ status, message, atMs }: EventRecord, question: Question): boolean =>
  status === 'needs_input' && atMs === question.sinceMs && message === question.message;

export class Inbox {
  /** Oldest first. Those of a closed pane wait here, unlisted, for as long as it can be reopened. */
  #events: EventRecord[];

  constructor(private readonly options: InboxOptions) {
    const { store, panes, lifecycle, statuses } = options;
    this.#events = store.inbox.all();
    const keepOnly = (ids: readonly PaneId[]): void => this.#drop(({ blockId }) => !ids.includes(blockId));
    const keepStored = (): void => keepOnly(store.blocks.panes().map(({ id }) => id));
    keepStored();
    store.database.closing.on(keepStored);
    panes.deleted.on(() => keepOnly([...panes.all.map(({ id }) => id), ...lifecycle.reopenable]));
    statuses.ended.on(({ pane, status, message }) => this.add(pane, 'pane', status, message));
    statuses.spoke.on(({ pane, words }) => {
      const last = this.#events.findLast(({ blockId, status }) => blockId === pane.id && status === 'done');
      this.#change((event) => event === last, { message: words });
    });
    statuses.questioned.on((pane) => this.#followQuestions(pane));
    statuses.attended.on((pane) => this.markRead(({ blockId }) => blockId === pane.id));
  }

  /** Newest first. */
  get all(): InboxEvent[] {
    const { panes, statuses } = this.options;
    return this.#events.toReversed().flatMap((event) => {
      const { blockId, atMs, ...fields } = event;
      const pane = panes.find(blockId);
      if (!pane) return [];
      const question =
        event.status === 'needs_input'
          ? statuses.questionsOf(pane).find((one) => isOf(event, one))
          : undefined;
      const answer = question?.approval && { approval_id: question.approval };
      return { ...fields, block_id: blockId, at_ms: atMs, waiting: question !== undefined, ...answer };
    });
  }

  add(
    pane: Pane,
    source: EventRecord['source'],
    status: EventRecord['status'],
    message: string | null,
  ): void {
    // An agent tries many commands that fail, and one line about them is enough.
    if (source === 'drawer')
      this.#drop((event) => event.blockId === pane.id && event.source === source && !event.read);
    this.#append(pane, { source, status, message, atMs: Date.now() });
  }

  markRead(chosen: (event: EventRecord) => boolean): void {
    this.#change((event) => !event.read && chosen(event), { read: true });
  }

  /** Erases the texts that came from the pane's own programs. */
  erase(pane: Pane): void {
    const approvals = this.options.statuses.questionsOf(pane).filter(({ approval }) => approval);
    this.#change(
      (event) =>
        event.blockId === pane.id && event.source === 'pane' && !approvals.some((one) => isOf(event, one)),
      { message: null },
    );
  }

  /** Drops the events that name a drawer's commands: those of one pane, or of all. */
  forgetCommands(pane?: Pane): void {
    this.#drop(({ source, blockId }) => source === 'drawer' && blockId === (pane?.id ?? blockId));
    this.options.changed.emit();
  }

  #followQuestions(pane: Pane): void {
    const questions = this.options.statuses.questionsOf(pane);
    const asked = (event: EventRecord): boolean =>
      event.blockId === pane.id && event.status === 'needs_input';
    // What an agent in a durable shell asks can be learnt a moment after the fact that it asks.
    for (const { message, sinceMs, approval } of questions)
      if (message && !approval)
        this.#change((event) => asked(event) && event.atMs === sinceMs && event.message === null, {
          message,
        });
    this.markRead((event) => asked(event) && !questions.some((question) => isOf(event, question)));
    for (const question of questions)
      if (!this.#events.some((event) => asked(event) && isOf(event, question)))
        this.#append(pane, {
          source: 'pane',
          status: 'needs_input',
          message: question.message,
          atMs: question.sinceMs,
        });
  }

  #append(pane: Pane, fields: Omit<EventRecord, 'id' | 'blockId' | 'read'>): void {
    const { store, panes, changed } = this.options;
    if (!panes.isOpen(pane)) return;
    const event = { ...fields, id: randomUUID(), blockId: pane.id, read: false };
    this.#events.push(event);
    store.inbox.save(event);
    this.#trim(
      this.#events.filter(({ blockId }) => blockId === pane.id),
      INBOX_EVENTS_FOR_A_PANE,
    );
    this.#trim(this.#events, INBOX_EVENTS);
    changed.emit();
  }

  /** Drops the oldest of too many, but never a question that still waits. */
  #trim(events: readonly EventRecord[], most: number): void {
    if (events.length <= most) return;
    const waiting = new Set(this.all.flatMap((event) => (event.waiting ? event.id : [])));
    const oldest = events.filter(({ id }) => !waiting.has(id)).slice(0, events.length - most);
    this.#drop((event) => oldest.includes(event));
  }

  #change(chosen: (event: EventRecord) => boolean, changes: Partial<EventRecord>): void {
    const events = this.#events.filter(chosen);
    for (const event of events) this.options.store.inbox.save(Object.assign(event, changes));
    if (events.length > 0) this.options.changed.emit();
  }

  #drop(chosen: (event: EventRecord) => boolean): void {
    for (const { id } of this.#events.filter(chosen)) this.options.store.inbox.delete(id);
    this.#events = this.#events.filter((event) => !chosen(event));
  }
}
