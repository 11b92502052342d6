// One subagent: its state, its steps, and the person's controls, whatever its source.
import type { Actor } from '@shared/actor';
import { SUBAGENT_STEPS, type SubagentSummary } from '@shared/api/subagents';
import { messageOf, RequestError } from '@shared/errors';
import { Signal } from '@shared/signal';
import type { SubagentRecord } from '../../storage/database/subagent-store';
import { clip } from '../cards/entry';
import { keepNewest } from '../keep-newest';
import type { ProviderEvents } from '../providers/adapter';
import type { SubagentControls, SubagentEnd } from '../providers/subagent-source';
import type { Transcript } from '../transcript/transcript';
import { abandoned, TranscriptWriter } from '../transcript/writer';

/** A failure's cause is in every state that the pages are sent. */
const ERROR_CHARS = 1000;
/** The pages hear of new steps no more often, however fast they stream. */
const REVISION_MS = 200;
/** How many messages' ids are remembered. A retry comes long before this many others. */
const MESSAGE_IDS = 100;
const ENDED: SubagentControls = { messages: 'This subagent has ended, so it takes no messages.' };

interface SubagentStorage {
  /** Opens its steps, which are not read until they are needed. */
  steps(): Transcript;
  save(record: SubagentRecord): void;
  changed(): void;
}

/** Whatever its source reports after its end is ignored. */
export class Subagent {
  /** Fires when its source reports the end, and when Tandem ends it, as when its pane closes. */
  readonly ended = new Signal<SubagentEnd>();
  /** By `message_id`, oldest first. */
  readonly #sent = new Map<string, Promise<void>>();
  #controls = ENDED;
  #opened: Transcript | undefined;
  #writer: TranscriptWriter | undefined;
  #revision = 0;
  #revising: NodeJS.Timeout | undefined;

  constructor(
    public record: Readonly<SubagentRecord>,
    private readonly storage: SubagentStorage,
  ) {}

  get id(): string {
    return String(this.record.id);
  }

  get working(): boolean {
    return this.record.state === 'working';
  }

  get summary(): SubagentSummary {
    const { label, state, error } = this.record;
    const { messages } = this.#controls;
    return {
      id: this.id,
      label,
      state,
      error: error ?? undefined,
      takes_messages: typeof messages !== 'string',
      why_no_messages: typeof messages === 'string' ? messages : undefined,
      can_stop: this.#controls.stop !== undefined,
      revision: this.#revision,
    };
  }

  /** A repeat of an `id` shares the first one's outcome, unless that had already failed. */
  send(text: string, by: Actor, id?: string): Promise<void> {
    if (id === undefined) return this.#deliver(text, by);
    const sending =
      this.#sent.get(id) ??
      this.#deliver(text, by).catch((error: unknown) => {
        this.#sent.delete(id);
        throw error;
      });
    this.#sent.set(id, sending);
    keepNewest(this.#sent, MESSAGE_IDS);
    return sending;
  }

  async #deliver(text: string, by: Actor): Promise<void> {
    const { messages } = this.#controls;
    if (typeof messages === 'string') throw new RequestError(409, messages);
    if (text.trim() === '') throw new RequestError(400, 'text: must not be empty.');
    // The message is shown first, since the answer may come before the source confirms it.
    this.told(text, by);
    try {
      await messages(text);
    } catch (error) {
      const failure = `The subagent did not get the message: ${messageOf(error)}`;
      this.notice(failure);
      throw new RequestError(409, failure);
    }
  }

  async stop(): Promise<void> {
    if (!this.working) throw new RequestError(409, 'That subagent has already ended.');
    if (!this.#controls.stop) throw new RequestError(409, 'That subagent cannot be stopped by itself.');
    try {
      await this.#controls.stop();
    } catch (error) {
      throw new RequestError(409, `The subagent was not stopped: ${messageOf(error)}`);
    }
  }

  /** For a source that learns only later what can be done. */
  control(controls: SubagentControls): void {
    if (!this.working) return;
    this.#controls = controls;
    this.storage.changed();
  }

  told(text: string, by: Actor): void {
    if (this.working) this.steps.add({ kind: 'user', text: clip(text), by });
  }

  text(...step: Parameters<ProviderEvents['text']>): void {
    this.#writerIfOpen?.text(...step);
  }

  tool(...step: Parameters<ProviderEvents['tool']>): void {
    this.#writerIfOpen?.tool(...step);
  }

  notice(text: string): void {
    if (this.working) this.steps.add({ kind: 'notice', text: clip(text) });
  }

  end(how: SubagentEnd): void {
    if (!this.working) return;
    const { state, text } = how;
    const steps = this.steps;
    if (state === 'finished' && text && steps.last()?.kind !== 'assistant')
      steps.add({ kind: 'assistant', text: clip(text) });
    for (const entry of steps.page({ kind: 'tool', limit: SUBAGENT_STEPS }).entries) abandoned(steps, entry);
    const cause = (text?.trim() || 'No reason was given.').slice(0, ERROR_CHARS).toWellFormed();
    this.record = { ...this.record, state, error: state === 'failed' ? cause : null };
    this.#controls = ENDED;
    this.#writer = undefined;
    this.storage.save(this.record);
    this.ended.emit(how);
    steps.close();
    this.#revise();
  }

  get steps(): Transcript {
    if (this.#opened) return this.#opened;
    this.#opened = this.storage.steps();
    this.#opened.changed.on(() => {
      this.#revising ??= setTimeout(() => this.#revise(), REVISION_MS);
    });
    return this.#opened;
  }

  get #writerIfOpen(): TranscriptWriter | undefined {
    if (this.working) this.#writer ??= new TranscriptWriter(this.steps);
    return this.#writer;
  }

  #revise(): void {
    clearTimeout(this.#revising);
    this.#revising = undefined;
    this.#revision++;
    this.storage.changed();
  }
}
