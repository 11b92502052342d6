// Each pane's status, which is stored with it. A result is cleared once the person has seen it, and an agent's stays
// marked until they have dealt with it. A question that waits for the person overrides whatever was reported.
import { isDeepStrictEqual } from 'node:util';
import type { Approval } from '@shared/api/approvals';
import type { PaneStatus, StatusBasis } from '@shared/api/panes';
import { Signal } from '@shared/signal';
import type { Status, StatusRecord } from '../../storage/database/block-store';
import type { Sharing } from '../../terminal/sharing/sharing';
import type { Claims } from './claim';
import type { Pane } from './pane';
import type { Panes } from './panes';

const START_QUESTION = 'It asks you to sign in or to trust the folder';
const KEPT_WAITING = {
  draft: 'The agent is waiting for you to run or clear what you typed',
  take_over: 'The agent is waiting for you to hand the shell back',
};
const NEVER_SET: StatusRecord = { status: 'idle', message: null, sinceMs: 0 };

export interface Question extends Status {
  readonly approval?: string;
}

export interface StatusesOptions {
  panes: Panes;
  claims: Claims;
  approvals: { of(pane: Pane): readonly Approval[] };
  changed: Signal;
}

interface Details {
  /** What the agent said at the end of its turn. */
  words?: string | undefined;
  /** It is about something near the pane, such as a service, and is no result of the pane's own. */
  aside?: boolean;
  basis?: StatusBasis | undefined;
}

function needOf(sharing: Sharing | undefined): Question[] {
  if (!sharing) return [];
  const { secret, agentKeptWaiting } = sharing.state;
  const message = secret
    ? `${secret.program} is waiting for a password`
    : agentKeptWaiting && KEPT_WAITING[agentKeptWaiting];
  return message ? [{ status: 'needs_input', message, sinceMs: sharing.changedMs }] : [];
}

const isResult = (status: PaneStatus): status is 'done' | 'failed' =>
  status === 'done' || status === 'failed';

export class Statuses {
  /** A pane has reported another status. */
  readonly moved = new Signal<{ pane: Pane; status: PaneStatus }>();
  /** A pane's turn or command has ended. */
  readonly ended = new Signal<{ pane: Pane; status: 'done' | 'failed'; message: string | null }>();
  /** The words with which a pane's last turn ended have become known. */
  readonly spoke = new Signal<{ pane: Pane; words: string }>();
  /** What `questionsOf` gives for a pane is different. */
  readonly questioned = new Signal<Pane>();
  /** The person has gone to a pane, or dismissed what it had for them. */
  readonly attended = new Signal<Pane>();
  readonly #questions = new WeakMap<Pane, Question[]>();
  readonly #bases = new WeakMap<Pane, StatusBasis | undefined>();
  readonly #startedMs = Date.now();
  #checking: NodeJS.Immediate | undefined;

  constructor(private readonly options: StatusesOptions) {
    options.changed.on(() => (this.#checking ??= setImmediate(() => this.#checkQuestions())));
  }

  of(pane: Pane): StatusRecord {
    return this.#overriding(pane)[0] ?? this.reported(pane);
  }

  /** The last status that was set, whether or not a question overrides it. */
  reported(pane: Pane): StatusRecord {
    return pane.record.status ?? NEVER_SET;
  }

  /** What in the pane's terminal set its status last, if anything there did. */
  basisOf(pane: Pane): StatusBasis | undefined {
    return this.#overriding(pane).length > 0 ? undefined : this.#bases.get(pane);
  }

  /** All that the pane waits for the person to answer. */
  questionsOf(pane: Pane): Question[] {
    const { status, message, sinceMs } = this.reported(pane);
    return [...this.#overriding(pane), ...(status === 'needs_input' ? [{ status, message, sinceMs }] : [])];
  }

  /** False for a status from before Tandem started, of which the person was told then. */
  isNews(pane: Pane): boolean {
    return this.of(pane).sinceMs >= this.#startedMs;
  }

  /** Its agent, whether launched or typed into a shell, has begun a turn that has not ended. */
  isInTurn(pane: Pane): boolean {
    const { status, interrupted, midTurn = false } = this.reported(pane);
    if (pane.record.waiting || interrupted) return false;
    return status === 'working' || (status === 'needs_input' && (pane.hasAgent || midTurn));
  }

  set(
    pane: Pane,
    status: PaneStatus,
    message: string | null = null,
    { words, aside, basis }: Details = {},
  ): void {
    this.#bases.set(pane, basis);
    const before = this.reported(pane);
    const moved = before.status !== status;
    if (!moved && before.message === message) return;
    const result = isResult(status) && !aside ? status : undefined;
    const said = words ?? message;
    this.#update(pane, {
      status,
      message,
      sinceMs: moved ? Date.now() : before.sinceMs,
      seen: undefined,
      ...(moved && { midTurn: (status === 'needs_input' && before.status === 'working') || undefined }),
      ...(status === 'working' && { finished: undefined, words: undefined, interrupted: undefined }),
      ...(result &&
        (pane.hasAgent || pane.record.typedAgent) && { finished: result, words: said ?? undefined }),
    });
    if (moved) this.moved.emit({ pane, status });
    if (result && (moved || said)) this.ended.emit({ pane, status: result, message: said });
  }

  /** The pane's process has not lived to see it restored or reopened. A result stays, and a turn is interrupted. */
  cutOff(pane: Pane): void {
    this.noteAskingPermission(pane, false);
    const { status, asking, interrupted } = this.reported(pane);
    if (interrupted || status === 'idle' || isResult(status)) return;
    const stopped = { status: 'idle', message: null } as const;
    if (!pane.hasAgent || pane.record.waiting || this.reported(pane).message === START_QUESTION)
      return this.#update(pane, stopped);
    this.#update(pane, { ...(asking ?? (status === 'working' && stopped)), interrupted: true });
  }

  /** The pane's program says that it is asking for a permission, which only the person may give. */
  isAskingPermission(pane: Pane): boolean {
    return this.reported(pane).permission ?? false;
  }

  noteAskingPermission(pane: Pane, asking: boolean): void {
    if (asking !== this.isAskingPermission(pane)) this.#update(pane, { permission: asking || undefined });
  }

  /** The pane's agent has begun or stopped asking about trust or a login. */
  noteStartQuestion(pane: Pane, asking: boolean, basis?: StatusBasis): void {
    if (asking) this.set(pane, 'needs_input', START_QUESTION, { basis });
    else if (this.reported(pane).message === START_QUESTION) this.set(pane, 'idle');
    // Unless the agent has gone straight on to a question that it reported itself.
    if (asking || this.reported(pane).status !== 'needs_input') this.noteAskingPermission(pane, asking);
  }

  /** The person has gone to the pane. A process that has exited stays marked. */
  noteSeen(pane: Pane): void {
    const { status, unread } = this.reported(pane);
    if (unread) this.#update(pane, { unread: undefined });
    if (isResult(status) && (pane.record.view === 'agent' || pane.shell?.running)) {
      this.#update(pane, { status: 'idle', message: null, seen: status });
      this.moved.emit({ pane, status: 'idle' });
    }
    this.attended.emit(pane);
  }

  noteWords(pane: Pane, words: string): void {
    this.#update(pane, { words });
    this.spoke.emit({ pane, words });
  }

  /** The agent that the person typed has gone, and the pane is a shell again. */
  forgetTurn(pane: Pane): void {
    this.#update(pane, { finished: undefined, words: undefined });
  }

  noteTyped(pane: Pane): void {
    if (this.reported(pane).seen) this.#update(pane, { seen: undefined });
  }

  markUnread(pane: Pane): void {
    this.#update(pane, { unread: true });
  }

  /** The person has looked through what the pane's agent changed. */
  noteReviewed(pane: Pane): void {
    if (this.reported(pane).finished !== 'done') return;
    this.#update(pane, { finished: undefined });
    this.noteSeen(pane);
  }

  dismiss(pane: Pane): void {
    const { status, interrupted } = this.reported(pane);
    if (interrupted && status === 'needs_input') this.set(pane, 'idle');
    this.#update(pane, { finished: undefined, interrupted: undefined });
    this.noteSeen(pane);
  }

  /** Erases the pane's own texts, which may be those of a program's notifications. */
  erase(pane: Pane): void {
    this.#update(pane, { message: null, words: undefined });
  }

  #update(pane: Pane, changes: Partial<StatusRecord>): void {
    this.options.panes.setStatus(pane, { ...this.reported(pane), ...changes });
  }

  #overriding(pane: Pane): Question[] {
    const { approvals, claims } = this.options;
    return [
      ...approvals.of(pane).map(({ id, summary, asked_ms }): Question => ({
        status: 'needs_input',
        message: summary,
        sinceMs: asked_ms,
        approval: id,
      })),
      ...needOf(claims.findSharing(pane.sharedShell)),
      ...needOf(claims.findSharing(pane.shell)),
    ];
  }

  #checkQuestions(): void {
    this.#checking = undefined;
    for (const pane of this.options.panes.all) {
      const questions = this.questionsOf(pane);
      if (isDeepStrictEqual(questions, this.#questions.get(pane) ?? [])) continue;
      this.#questions.set(pane, questions);
      const [first] = this.#overriding(pane);
      const asking = first && { status: first.status, message: first.message, sinceMs: first.sinceMs };
      if (asking || this.reported(pane).asking) this.#update(pane, { asking });
      this.questioned.emit(pane);
    }
  }
}
