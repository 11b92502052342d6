// One agent pane's conversation: its turns and its queue, whichever provider runs them and however often that restarts.
import { messageOf, RequestError } from '@shared/errors';
import { Signal } from '@shared/signal';
import type { ConversationState, Entry, Message, Usage } from '@shared/transcript';
import type { ConversationRecord } from '../../storage/database/conversation-store';
import { isSlashCommand, withNotes } from '../notes';
import type { Failure, TurnOutcome } from '../providers/adapter';
import { Attempt, type Choices, type TurnEvents } from '../runs/attempt';
import type { OpenCall } from '../runs/open-calls';
import type { Transcript } from '../transcript/transcript';
import { outlived } from '../transcript/writer';
import type { ConversationPane } from './conversation-pane';
import { Delivery } from './delivery';
import { Profile } from './profile';
import { Queue, type Origin } from './queue';
import { SavedState } from './saved-state';
import { withDetail, WORDS } from './words';

/** A provider that has not ended its turn this long after an interrupt is stuck, and is stopped. */
const INTERRUPT_MS = 10_000;
/** Calls that a crash left running are among the last entries. */
const RECENT_ENTRIES = 200;

interface Turn {
  /** False while its provider is being started. */
  sent: boolean;
  /** There is no message if the provider began the turn by itself, or if this turn retries such a one. */
  message?: Message | undefined;
  /** It is being interrupted only so that it can be tried again. */
  retrying?: true;
  interrupting?: NodeJS.Timeout;
}

export class Conversation {
  /** Something in `state` is different. */
  readonly changed = new Signal();
  readonly queue: Queue;
  readonly profile: Profile;
  readonly #saved: SavedState;
  readonly #delivery: Delivery;
  /** From when a provider is asked for until it has stopped. */
  #current: Attempt | undefined;
  #turn: Turn | undefined;
  /** The last turn's failure. It stays until another turn begins, even if a notice, such as a job's end, follows it. */
  #failure: Entry | undefined;
  #delegating = false;
  /** The running provider's login was refused. */
  #loggedOut = false;
  /** The provider was started in order to log in, and may be waiting for the person to do that elsewhere. */
  #loggingIn = false;
  /** The queue would have gone on, but for a message that is being edited. */
  #heldBack = false;
  /** The id of the notice which says that Retry sent the message again. */
  #sentAgainNotice: number | undefined;

  constructor(
    readonly transcript: Transcript,
    record: ConversationRecord,
    private readonly pane: ConversationPane,
  ) {
    this.#saved = new SavedState(record, (changed) => pane.save(changed), this.changed);
    this.#delivery = new Delivery(transcript, this.#saved);
    this.queue = new Queue(this.#saved, transcript);
    this.profile = new Profile(pane, this.#saved, this.changed, () => this.#current?.run?.session);
    for (const entry of transcript.page({ limit: RECENT_ENTRIES }).entries) outlived(transcript, entry);
    if (this.#saved.record.unanswered && !transcript.last()?.problem)
      transcript.add({
        kind: 'notice',
        text: WORDS.cutShort,
        problem: { kind: 'error', retry: true, interrupted: true },
      });
    this.#failure = transcript.last()?.problem && transcript.last();
  }

  get state(): ConversationState {
    return {
      ...this.profile.state,
      ...this.queue.state,
      provider_name: this.pane.providerName(),
      starting: this.#current !== undefined && !this.#current.described,
      working: this.working,
      waiting: this.pane.waiting(),
      failure: this.#failure?.id ?? null,
      usage: this.#saved.record.usage,
      untold_commands: this.pane.untoldCommands(),
    };
  }

  get working(): boolean {
    return this.#turn !== undefined;
  }

  /** The agent or one of its subagents is at work. */
  get busy(): boolean {
    return this.working || this.#delegating;
  }

  get pid(): number | undefined {
    return this.#current?.run?.pid;
  }

  callsOf(tool: string): OpenCall[] {
    return this.#current?.callsOf(tool) ?? [];
  }

  /** Gives whether the message has to wait in the queue. */
  send(message: Message, origin: Origin = {}): boolean {
    if (this.queue.add(message, origin)) this.#next();
    return this.queue.find(message.message_id) !== undefined;
  }

  /** Goes on with a queue that was waiting only for an edit, if that has been given up. */
  resume(): void {
    if (this.#heldBack && !this.#failure) this.#next();
  }

  /** The pane has stopped waiting for its worktree. */
  release(): void {
    this.changed.emit();
    if (!this.#failure) this.#next();
  }

  /** Counts what a child conversation has spent. */
  spend(usage: Usage): void {
    this.#saved.spend(usage);
  }

  interrupt(): void {
    const turn = this.#turn;
    if (!turn || turn.interrupting) return;
    if (!turn.sent && this.#loggingIn && !this.#current?.described) this.#stop();
    if (!turn.sent) return this.#endTurn('interrupted');
    turn.interrupting = setTimeout(() => {
      this.#restart();
      this.#endTurn('interrupted');
    }, INTERRUPT_MS);
    // Subagents go on, and so must their questions. A provider with subagents withdraws the turn's questions itself.
    if (!this.#delegating) this.#current?.withdrawQuestions();
    this.#current?.run?.session.interrupt();
  }

  /** Takes up the turn that failed, in the same process, so that the provider's jobs and subagents go on. */
  retry(fresh: boolean): void {
    const { problem } = this.#failure ?? this.transcript.last() ?? {};
    const turn = this.#turn;
    if (this.pane.waiting())
      throw new RequestError(409, 'The agent is waiting for its worktree to be set up.');
    if (turn && !problem) throw new RequestError(409, 'A turn is under way.');
    const failed = this.#saved.record.unanswered || problem?.retry === true;
    if (!failed && !fresh && !this.queue.first)
      throw new RequestError(409, 'No message is waiting to be sent.');
    if (turn?.sent && !fresh && this.#hasBackground) {
      turn.retrying = true;
      return this.interrupt();
    }
    this.#failure = undefined;
    if (turn || fresh) this.#restart();
    this.#clearTurn();
    if (fresh) {
      this.#enter(null);
      this.#delivery.reset();
      this.#notice(WORDS.fresh);
    }
    if (this.#saved.record.unanswered || (failed && !fresh)) return this.#tryAgain(fresh);
    this.pane.setStatus('idle');
    if (!fresh) this.queue.release();
    this.#next();
  }

  /** Takes up a turn that was cut off, also one that the agent began by itself. */
  goOn(): void {
    if (this.#saved.record.unanswered || this.#failure) this.retry(false);
    else if (!this.working) this.#tryAgain();
  }

  /** Starts the provider afresh, to log in in one of the ways that its failure offers. */
  logIn(method: string): void {
    const offered = this.#failure?.problem?.logins?.map(({ id }) => id) ?? [];
    if (offered.length === 0) throw new RequestError(409, 'The agent has offered no way to log in.');
    if (!offered.includes(method)) throw new RequestError(400, `method: choose from ${offered.join(', ')}.`);
    this.#restart();
    void this.start(method);
    if (this.#saved.record.unanswered) return this.retry(false);
    this.#failure = undefined;
    this.pane.setStatus('idle');
  }

  /** Resolves when the provider's process is there, or has failed. */
  start(login?: string): Promise<void> {
    if (this.pane.waiting()) return Promise.resolve();
    if (this.#current) return this.#current.ready;
    const choices: Choices = () => ({ mode: this.#saved.record.mode, login });
    this.#current = new Attempt(this.transcript, this.pane, choices, this.#events());
    this.#loggingIn = login !== undefined;
    this.changed.emit();
    return this.#current.ready;
  }

  close(): void {
    this.#stop();
    this.#clearTurn();
    this.transcript.close();
  }

  /** Stopping the provider would end a job or a subagent. */
  get #hasBackground(): boolean {
    return this.#current !== undefined && (this.#delegating || this.pane.heldJobs() > 0);
  }

  #events(): TurnEvents {
    // A turn of the provider's own may end while a message is still being made ready.
    const preparing = (): boolean => this.#turn?.sent === false;
    return {
      conversation: (id) => this.#enter(id),
      ...this.profile.events,
      spent: (usage) => this.#saved.spend(usage),
      mayAsk: () => !this.#turn?.interrupting || this.#delegating,
      answering: () => (preparing() ? undefined : this.#delivery.kept()),
      turnStarted: () => {
        this.#failure = undefined;
        this.#turn ??= { sent: true };
        this.pane.setStatus('working');
        this.changed.emit();
      },
      turnEnded: (outcome) => (preparing() ? undefined : this.#endTurn(outcome)),
      refused: (failure, dropped) => (preparing() ? undefined : this.#refused(failure, dropped)),
      delegating: (busy) => {
        const was = this.#delegating;
        this.#delegating = busy;
        if (was !== busy && !this.#turn && !this.#failure) this.pane.setStatus(busy ? 'working' : 'done');
      },
      failed: (failure) => this.#fail(failure),
      confused: (failure) => this.#report(failure, this.working),
    };
  }

  #next(): void {
    const message = this.queue.first;
    if (this.#turn || this.pane.waiting()) return;
    this.#heldBack = this.queue.held;
    if (!message || this.#heldBack) return;
    this.#delivery.begin(
      message,
      message.by !== 'agent' && !isSlashCommand(message.text) ? this.pane.takeCommands() : [],
    );
    this.queue.started(message);
    this.#startTurn(message);
  }

  #tryAgain(fresh = false): void {
    const message = this.#saved.record.unanswered ? this.#delivery.message : undefined;
    const again = message && !this.#delivery.state.taken;
    const notice = fresh ? undefined : this.#notice(again ? WORDS.sentAgain : WORDS.askedToGoOn);
    this.#sentAgainNotice = again ? notice?.id : undefined;
    this.#startTurn(message);
  }

  #startTurn(message: Message | undefined, refused = false): void {
    // A provider may read its login only when it starts.
    if (this.#loggedOut && !this.#hasBackground) this.#stop();
    const turn = { sent: false, message };
    this.#turn = turn;
    this.#failure = undefined;
    this.pane.setStatus('working');
    this.changed.emit();
    this.#deliver(turn, refused).catch((error: unknown) => {
      if (this.#turn === turn)
        this.#endTurn({ kind: 'error', text: `The message could not be sent: ${messageOf(error)}` });
    });
  }

  #refused(failure: Failure, dropped: boolean): void {
    const { message, interrupting } = this.#turn ?? {};
    if (interrupting) return this.#endTurn('interrupted');
    if (!dropped || !message) {
      if (this.#saved.record.inlineBytes === 0) return this.#endTurn(failure);
      return this.#endTurn(withDetail({ ...failure, kind: 'resume' }, WORDS.mayBeAFile));
    }
    this.#delivery.dropped();
    this.#notice(`${WORDS.sentByPath} ${failure.text}`);
    this.#startTurn(message, true);
  }

  async #deliver(turn: Turn, refused: boolean): Promise<void> {
    const current = (): boolean => this.#turn === turn;
    await Promise.all([this.start(), this.pane.beforeMessage()]);
    const provider = this.#current?.run?.session;
    if (!provider || !current()) return;
    await this.#delivery.takeBack(provider);
    const message = this.#delivery.state.taken ? undefined : turn.message;
    // This also waits for the handshake, so that a prompt never counts as handed to a provider that could not start.
    const accepts = await provider.accepts();
    if (!current()) return;
    if (!message) this.#correctNotice();
    const prompt = message?.attachments
      ? await this.pane.compose(message, accepts, this.#saved.record, refused)
      : { text: message?.text ?? WORDS.goOn, inline: [] };
    if (!current()) return;
    turn.sent = true;
    const notes = message ? this.pane.notesOn(this.#delivery.commands) : [];
    provider.send(withNotes(prompt, notes), this.#delivery.handOver(prompt));
  }

  /** Only the provider can tell that it still has a message which Retry meant to send again. */
  #correctNotice(): void {
    const notice = this.transcript.last('notice');
    if (notice && notice.id === this.#sentAgainNotice)
      this.transcript.replace({ ...notice, text: WORDS.askedToGoOn });
  }

  #enter(conversationId: string | null): void {
    if (this.pane.setConversationId(conversationId) || conversationId === null)
      this.#saved.update({ inlineBytes: 0, inlinePages: 0, context: null });
  }

  #endTurn(outcome: TurnOutcome): void {
    if (!this.#turn) return;
    const { message, retrying } = this.#turn;
    const overdue = !message && this.#saved.record.unanswered;
    this.#clearTurn();
    if (typeof outcome === 'object') {
      this.#loggedOut ||= outcome.kind === 'login';
      const spared = outcome.kind === 'login' && this.#hasBackground;
      return this.#failTurn(spared ? withDetail(outcome, WORDS.notRestarted) : outcome, true);
    }
    if (outcome === 'done') this.#loggedOut = false;
    else {
      if (!this.#delegating) this.#current?.abandon();
      if (retrying) return this.#tryAgain();
      this.#notice('Interrupted.');
    }
    if (overdue) return this.#failTurn({ kind: 'error', text: WORDS.overdue }, true);
    this.#delivery.kept();
    this.transcript.flush();
    this.#saved.update({ unanswered: false });
    this.#next();
    if (!this.working && !this.#delegating) this.pane.setStatus(outcome === 'done' ? 'done' : 'idle');
  }

  #fail(failure: Failure): void {
    const { working } = this;
    this.#stop(failure);
    this.#clearTurn();
    this.#failTurn(failure, working);
  }

  /** The queue then waits for the person: what follows a failed message may depend on it. */
  #failTurn(failure: Failure, inTurn: boolean): void {
    if (!this.#delegating) this.#current?.abandon();
    if (this.transcript.last()?.text !== failure.text) this.#report(failure, inTurn);
    this.#failure = this.transcript.last();
    this.pane.setStatus('failed', failure.text);
    this.changed.emit();
  }

  #report({ text, ...problem }: Failure, inTurn: boolean): void {
    const retry = inTurn || this.#saved.record.unanswered;
    this.transcript.add({ kind: 'notice', text, problem: { ...problem, retry } });
  }

  #notice(text: string): Entry {
    return this.transcript.add({ kind: 'notice', text });
  }

  #clearTurn(): void {
    clearTimeout(this.#turn?.interrupting);
    this.#turn = undefined;
  }

  /** Stops the provider although the conversation goes on, and says so if that ends more than a turn. */
  #restart(): void {
    if (this.#hasBackground) this.#notice(`${this.pane.providerName()} ${WORDS.restarted}`);
    this.#stop();
  }

  #stop(failure?: Failure): void {
    this.#current?.stop(failure);
    this.#current = undefined;
    this.#delegating = false;
    this.#loggedOut = false;
    this.changed.emit();
  }
}
