// One agent pane's conversation: its turns and its queue, whichever provider runs them and however often that restarts.
import type { PaneStatus } from '@shared/api/panes';
import { messageOf, RequestError } from '@shared/errors';
import { Signal } from '@shared/signal';
import type { Abilities, ConversationState, Message, Usage } from '@shared/transcript';
import type { Prompt } from '../../attachments/compose';
import type { Accepts } from '../../attachments/prompt';
import type { ConversationRecord } from '../../store/conversation-store';
import type { Failure, ProviderEvents } from './provider';
import type { Run, RunEvents } from './run';
import { abandoned, Scribe } from './scribe';
import type { Transcript } from './transcript';

/** What a conversation needs of its pane. */
export interface Surroundings {
  providerName(): string;
  abilities(): Abilities;
  describe: ProviderEvents['describe'];
  /** Gives nothing if `wanted` is false by the time that all is ready. */
  start(
    mode: () => string | null,
    events: RunEvents,
    wanted: () => boolean,
  ): Promise<Run | Failure | undefined>;
  /** Whether that leaves an earlier conversation behind. */
  setConversationId(id: string | null): boolean;
  /** `spent` is the base64 that the provider's conversation already holds. */
  compose(message: Message, accepts: Accepts, spent: number): Promise<Prompt>;
  setStatus(status: PaneStatus, message?: string): void;
  ask: ProviderEvents['ask'];
  save(record: ConversationRecord): void;
}

interface Current {
  run?: Run;
  ready: Promise<void>;
  scribe: Scribe;
  /** Withdraws its approvals. */
  questions: AbortController;
  confused?: true;
  /** It has said which modes it has, if any, which ends its handshake. */
  described?: true;
}

/** More than anyone types during one turn. */
const MAX_QUEUED = 50;
/** A provider that has not ended its turn this long after an interrupt is stuck, and is stopped. */
const INTERRUPT_MS = 10_000;
/** Calls that a crash left running are among the last entries. */
const RECENT_ENTRIES = 200;

const sum = (a: number | undefined, b: number | undefined): number | undefined =>
  b === undefined ? a : (a ?? 0) + b;

export class Conversation {
  /** Something in `state`, other than the draft, is different. */
  readonly changed = new Signal();
  readonly transcript: Transcript;
  readonly #around: Surroundings;
  #record: ConversationRecord;
  /** From when a provider is asked for until it has stopped. */
  #current: Current | undefined;
  /** `sent` is false while its provider is being started. */
  #turn: { sent: boolean; unprompted?: true; interrupting?: NodeJS.Timeout } | undefined;
  #delegating = false;

  constructor(transcript: Transcript, record: ConversationRecord, around: Surroundings) {
    this.transcript = transcript;
    this.#record = record;
    this.#around = around;
    for (const entry of transcript.page({ limit: RECENT_ENTRIES }).entries) abandoned(transcript, entry);
    if (record.unanswered && !transcript.last()?.problem)
      this.#report({ kind: 'error', text: 'This turn was cut short when its pane, or Tandem, was closed.' });
  }

  get state(): ConversationState {
    const { queue, mode, usage, draft, draftAttachments } = this.#record;
    return {
      ...this.#around.abilities(),
      provider_name: this.#around.providerName(),
      starting: this.#current !== undefined && !this.#current.described,
      working: this.working,
      queue,
      mode,
      usage,
      draft,
      draft_attachments: draftAttachments,
    };
  }

  get working(): boolean {
    return this.#turn !== undefined;
  }

  /** It or one of its subagents is at work. */
  get busy(): boolean {
    return this.working || this.#delegating;
  }

  get pid(): number | undefined {
    return this.#current?.run?.pid;
  }

  /** Whether it waits in the queue. */
  send(message: Message): boolean {
    const { message_id } = message;
    const queued = (): boolean => this.#record.queue.some((other) => other.message_id === message_id);
    if (queued() || this.transcript.hasMessage(message_id)) return queued();
    if (this.#record.queue.length >= MAX_QUEUED)
      throw new RequestError(409, `${MAX_QUEUED} messages are already queued; wait, or withdraw some.`);
    this.#update({ queue: [...this.#record.queue, message] });
    this.#next();
    return queued();
  }

  withdraw(id: string): Message {
    const message = this.#record.queue.find(({ message_id }) => message_id === id);
    if (!message) {
      throw this.transcript.hasMessage(id)
        ? new RequestError(409, 'That message has already been sent.')
        : new RequestError(404, `There is no message ${id} in the queue.`);
    }
    this.#update({ queue: this.#record.queue.filter((other) => other !== message) });
    return message;
  }

  interrupt(): void {
    const turn = this.#turn;
    if (!turn || turn.interrupting) return;
    if (!turn.sent) return this.#endTurn('interrupted');
    turn.interrupting = setTimeout(() => {
      this.#stop();
      this.#endTurn('interrupted');
    }, INTERRUPT_MS);
    // Subagents go on, and so do their questions. A provider that has any withdraws the turn's own.
    if (!this.#delegating) this.#withdrawQuestions();
    this.#current?.run?.provider.interrupt();
  }

  retry(fresh: boolean): void {
    const last = this.#record.unanswered ? this.transcript.last('user') : undefined;
    if (this.#turn && !this.transcript.last()?.problem) throw new RequestError(409, 'A turn is under way.');
    if (!last && !fresh && this.#record.queue.length === 0)
      throw new RequestError(409, 'No message is waiting to be sent.');
    // A provider reads its login when it starts.
    if (last || fresh) this.#stop();
    this.#clearTurn();
    if (fresh) this.#enter(null);
    if (last || fresh)
      this.transcript.add({
        kind: 'notice',
        text: fresh
          ? 'A new conversation starts here. The agent does not know what came before.'
          : 'Sent again.',
      });
    if (last)
      return this.#startTurn({
        message_id: String(last.id),
        text: last.text,
        by: last.by ?? 'human',
        attachments: last.attachments,
      });
    this.#around.setStatus('idle');
    this.#next();
  }

  setDraft(draft = this.#record.draft, draftAttachments = this.#record.draftAttachments): void {
    this.#record = { ...this.#record, draft, draftAttachments };
    this.#around.save(this.#record);
  }

  async setMode(mode: string): Promise<void> {
    const known = this.#around.abilities().modes.map(({ id }) => id);
    if (!known.includes(mode))
      throw new RequestError(
        400,
        known.length > 0 ? `mode: choose from ${known.join(', ')}.` : 'mode: this agent has listed none.',
      );
    await this.#current?.run?.provider.setMode(mode).catch((error: unknown) => {
      throw new RequestError(409, `${this.#around.providerName()} did not switch mode: ${messageOf(error)}`);
    });
    this.#update({ mode });
  }

  /** Resolves when the provider's process is there, or has failed. */
  start(): Promise<void> {
    if (this.#current) return this.#current.ready;
    const current: Current = {
      ready: Promise.resolve(),
      scribe: new Scribe(this.transcript),
      questions: new AbortController(),
    };
    this.#current = current;
    this.changed.emit();
    const wanted = (): boolean => this.#current === current;
    current.ready = this.#around
      .start(() => this.#record.mode, this.#events(current.scribe), wanted)
      .catch((error: unknown): Failure => ({
        kind: 'error',
        text: `${this.#around.providerName()} could not be started: ${messageOf(error)}`,
      }))
      .then((started) => {
        if (!started) return;
        if ('kind' in started) return wanted() ? this.#fail(started) : undefined;
        if (wanted()) current.run = started;
        else started.stop();
      });
    return current.ready;
  }

  close(): void {
    this.#stop();
    this.#clearTurn();
    this.transcript.close();
  }

  #events(scribe: Scribe): RunEvents {
    return {
      conversation: (id) => this.#enter(id),
      describe: (abilities) => {
        if (this.#current && abilities.modes) this.#current.described = true;
        this.#around.describe(abilities);
      },
      mode: (mode) => this.#update({ mode }),
      text: (key, kind, more) => scribe.text(key, kind, more),
      tool: (key, changes) => scribe.tool(key, changes),
      notice: (text) => void this.transcript.add({ kind: 'notice', text }),
      spent: (usage) => this.#spend(usage),
      ask: async (request, withdrawn) => {
        const questions = this.#current?.questions.signal;
        if (!questions || (this.#turn?.interrupting && !this.#delegating)) return undefined;
        const verdict = await this.#around.ask(
          request,
          withdrawn ? AbortSignal.any([questions, withdrawn]) : questions,
        );
        scribe.noteAnswered();
        return verdict;
      },
      turnStarted: () => {
        this.#turn ??= { sent: true, unprompted: true };
        this.#around.setStatus('working');
        this.changed.emit();
      },
      turnEnded: (outcome) => this.#endTurn(outcome),
      delegating: (busy) => {
        const was = this.#delegating;
        this.#delegating = busy;
        if (was !== busy && !this.#turn && !this.#record.unanswered)
          this.#around.setStatus(busy ? 'working' : 'done');
      },
      failed: (failure) => this.#fail(failure),
      confused: (failure) => {
        // Once, since a provider that logs to its output would otherwise bury the conversation.
        if (!this.#current || this.#current.confused) return;
        this.#current.confused = true;
        this.#report(failure);
      },
    };
  }

  #next(): void {
    const [message, ...queue] = this.#record.queue;
    if (!message || this.#turn) return;
    this.transcript.add(
      { kind: 'user', text: message.text, by: message.by, attachments: message.attachments },
      message.message_id,
    );
    // Stored before it leaves the queue, so that no crash can lose it.
    this.transcript.flush();
    this.#record = { ...this.#record, queue };
    this.#startTurn(message);
  }

  #startTurn(message: Message): void {
    const turn = { sent: false };
    this.#turn = turn;
    this.#update({ unanswered: true });
    this.#around.setStatus('working');
    this.#deliver(message, turn).catch((error: unknown) => {
      if (this.#turn === turn)
        this.#endTurn({ kind: 'error', text: `The message could not be sent: ${messageOf(error)}` });
    });
  }

  async #deliver(message: Message, turn: { sent: boolean }): Promise<void> {
    await this.start();
    const provider = this.#current?.run?.provider;
    const accepts = message.attachments && (await provider?.accepts());
    if (this.#turn !== turn) return;
    const prompt = accepts
      ? await this.#around.compose(message, accepts, this.#record.inlineBytes)
      : { text: message.text, inline: [] };
    if (this.#turn !== turn) return;
    turn.sent = true;
    // Counted at each try, since the provider may keep a message whose turn failed.
    const inlineBytes = prompt.inline.reduce(
      (total, { base64 }) => total + base64.length,
      this.#record.inlineBytes,
    );
    if (prompt.inline.length > 0) this.#update({ inlineBytes });
    provider?.send(prompt);
  }

  #enter(conversationId: string | null): void {
    if (this.#around.setConversationId(conversationId) || conversationId === null)
      this.#update({ inlineBytes: 0 });
  }

  #endTurn(outcome: 'done' | 'interrupted' | Failure): void {
    if (!this.#turn) return;
    const overdue = this.#turn.unprompted && this.#record.unanswered;
    this.#clearTurn();
    if (typeof outcome === 'object') {
      if (outcome.kind === 'login') this.#stop();
      return this.#failTurn(outcome);
    }
    if (outcome === 'interrupted') {
      if (!this.#delegating) this.#current?.scribe.abandon();
      this.transcript.add({ kind: 'notice', text: 'Interrupted.' });
    }
    if (overdue) return this.#failTurn({ kind: 'error', text: 'Your last message is still unanswered.' });
    this.transcript.flush();
    this.#update({ unanswered: false });
    if (this.#record.queue.length > 0) this.#next();
    else if (!this.#delegating) this.#around.setStatus(outcome === 'done' ? 'done' : 'idle');
  }

  #fail(failure: Failure): void {
    this.#stop();
    this.#clearTurn();
    this.#failTurn(failure);
  }

  /** The queue then waits for the person: what follows a failed message may depend on it. */
  #failTurn(failure: Failure): void {
    if (!this.#delegating) this.#current?.scribe.abandon();
    if (this.transcript.last()?.text !== failure.text) this.#report(failure);
    this.#around.setStatus('failed', failure.text);
    this.changed.emit();
  }

  #report({ text, ...problem }: Failure): void {
    this.transcript.add({ kind: 'notice', text, problem: { ...problem, retry: this.#record.unanswered } });
  }

  #clearTurn(): void {
    clearTimeout(this.#turn?.interrupting);
    this.#turn = undefined;
  }

  #withdrawQuestions(): void {
    if (!this.#current) return;
    this.#current.questions.abort();
    this.#current.questions = new AbortController();
  }

  #stop(): void {
    this.#current?.run?.stop();
    this.#withdrawQuestions();
    this.#current?.scribe.abandon();
    this.#current = undefined;
    this.#delegating = false;
    this.changed.emit();
  }

  #spend({ cost_usd, input_tokens, output_tokens }: Usage): void {
    const { usage } = this.#record;
    this.#update({
      usage: {
        cost_usd: sum(usage.cost_usd, cost_usd),
        input_tokens: sum(usage.input_tokens, input_tokens),
        output_tokens: sum(usage.output_tokens, output_tokens),
      },
    });
  }

  #update(changes: Partial<ConversationRecord>): void {
    this.#record = { ...this.#record, ...changes };
    this.#around.save(this.#record);
    this.changed.emit();
  }
}
