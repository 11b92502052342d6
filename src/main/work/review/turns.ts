// Follows agents' turns: records the files before and after each, and adds up the time and cost of a worktree's.
import { setTimeout as sleep } from 'node:timers/promises';
import type { PaneStatus } from '@shared/api/panes';
import { RequestError } from '@shared/errors';
import { Signal } from '@shared/signal';
import type { Conversations } from '../../agents/conversation/conversations';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Statuses } from '../../workspace/panes/statuses';
import type { Checkouts } from './checkouts';

export interface TurnsOptions {
  panes: Panes;
  statuses: Statuses;
  conversations: Conversations;
  worktreeRecords: WorktreeRecords;
  checkouts: Checkouts;
}

interface Turn {
  top: string;
  start: Promise<string | undefined>;
  /** Since when it has been working. Time at a question is the person's. */
  since: number | undefined;
  workedMs: number;
  costBefore: number;
}

/** A message waits this long at most for the files to be recorded. */
const HOLD_MS = 3000;

export class Turns {
  /** A turn has ended, and changed a worktree's files. */
  readonly changedFiles = new Signal<WorktreeRecord>();
  readonly #turns = new Map<Pane, Turn>();
  /** For each checkout, the last recording that was asked for. They are made in order. */
  readonly #recording = new Map<string, Promise<unknown>>();
  #stopped = false;

  constructor(private readonly options: TurnsOptions) {
    options.statuses.moved.on(({ pane, status }) => this.#follow(pane, status));
    options.panes.closed.on((pane) => this.#end(pane));
    options.conversations.sending.on(({ pane, work }) => {
      const turn = this.#turns.get(pane);
      if (turn) work.push(Promise.race([turn.start, sleep(HOLD_MS, undefined, { ref: false })]));
    });
  }

  /** Resolves when the last turn in a checkout has been recorded. */
  async settled(top: string): Promise<void> {
    await this.#recording.get(top);
  }

  async quit(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#recording.values());
  }

  #follow(pane: Pane, status: PaneStatus): void {
    const { view, provider, command, waiting } = pane.record;
    if (waiting || this.#stopped || !(view === 'agent' || (provider && command))) return;
    const turn = this.#turns.get(pane) ?? (status === 'working' ? this.#begin(pane) : undefined);
    if (!turn) return;
    if (status !== 'working' && status !== 'needs_input') return this.#end(pane);
    turn.workedMs += Date.now() - (turn.since ?? Date.now());
    turn.since = status === 'working' ? Date.now() : undefined;
  }

  #begin(pane: Pane): Turn | undefined {
    const { checkouts } = this.options;
    const top = checkouts.find(pane);
    if (!top) return undefined;
    const start = this.#record(top, (turnStart) => checkouts.update(top, { turnStart, turnEnd: null }));
    const turn = { top, start, since: undefined, workedMs: 0, costBefore: this.#costOf(pane) ?? 0 };
    this.#turns.set(pane, turn);
    return turn;
  }

  #end(pane: Pane): void {
    const { checkouts, worktreeRecords } = this.options;
    const turn = this.#turns.get(pane);
    this.#turns.delete(pane);
    if (!turn || this.#stopped) return;
    const { top, since = Date.now(), workedMs, costBefore } = turn;
    const worktree = checkouts.worktreeAt(top);
    const [cost, open] = [this.#costOf(pane), this.options.panes.isOpen(pane)];
    if (worktree) {
      const { worked_ms, cost_usd } = worktree.effort;
      const effort = {
        ...worktree.effort,
        worked_ms: worked_ms + workedMs + Math.max(0, Date.now() - since),
        cost_usd: cost === undefined ? cost_usd : (cost_usd ?? 0) + cost - costBefore,
      };
      worktreeRecords.update(worktree, { effort });
    }
    if (!open) return;
    void this.#record(top, async (turnEnd) => {
      checkouts.update(top, { turnEnd });
      if (worktree && !this.#stopped && turnEnd !== (await turn.start)) this.changedFiles.emit(worktree);
    });
  }

  #costOf(pane: Pane): number | undefined {
    const { panes, conversations } = this.options;
    return pane.record.view === 'agent' && panes.isOpen(pane)
      ? conversations.of(pane).state.usage.cost_usd
      : undefined;
  }

  /** If git cannot record the files, the review says why when it is opened. */
  #record(top: string, keep: (tree: string) => unknown): Promise<string | undefined> {
    const recording = Promise.resolve(this.#recording.get(top))
      .then(async () => {
        const { tree } = await (await this.options.checkouts.snapshotsOf(top)).take();
        await keep(tree);
        return tree;
      })
      .catch((error: unknown) => {
        if (!(error instanceof RequestError)) console.error(error);
        return undefined;
      })
      .finally(() => this.#recording.get(top) === recording && this.#recording.delete(top));
    this.#recording.set(top, recording);
    return recording;
  }
}
