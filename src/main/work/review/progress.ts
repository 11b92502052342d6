// How much has changed in each checkout that has an agent or is a worktree. It looks when a command or a turn has ended
// there, and now and then during a turn, so an idle checkout costs nothing.
import { isDeepStrictEqual } from 'node:util';
import { sumBy } from 'es-toolkit';
import type { Review } from '@shared/api/review';
import type { ChangeCounts } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import type { Git } from '../../repository/git/git';
import type { Common } from '../../storage/common';
import type { Shells } from '../../terminal/shells/shells';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Statuses } from '../../workspace/panes/statuses';
import { changesOf } from './changes';
import type { Checkouts } from './checkouts';

export interface ProgressOptions extends Common<'changed'> {
  git: Git;
  panes: Panes;
  shells: Shells;
  statuses: Statuses;
  checkouts: Checkouts;
}

interface Seen {
  head: string | null;
  counts: ChangeCounts;
}

/** Commands come in runs. */
const SETTLE_MS = 1000;
const WORKING_MS = 15_000;

export class Progress {
  readonly #seen = new Map<string, Seen>();
  readonly #due = new Set<Pane>();
  readonly #tops = new WeakMap<Pane, string | undefined>();
  #timer: NodeJS.Timeout | undefined;
  #looking: Promise<void> | undefined;
  #stopped = false;

  constructor(private readonly options: ProgressOptions) {
    const { panes, shells, statuses } = options;
    panes.opened.on((pane) => this.#stir(pane));
    statuses.moved.on(({ pane }) => this.#stir(pane));
    shells.opened.on(({ pane, shell }) => shell.commands.finished.on(() => this.#stir(panes.find(pane))));
  }

  of(top: string): Seen | undefined {
    return this.#seen.get(top);
  }

  ofPane(pane: Pane): ChangeCounts | null {
    return this.of(this.#tops.get(pane) ?? '')?.counts ?? null;
  }

  /** Takes what a review of the whole branch has found. */
  note(top: string, found: Pick<Review, 'head' | 'files' | 'more_files' | 'uncommitted'>): void {
    const counts = {
      files: found.files.length + found.more_files,
      added: sumBy(found.files, ({ lines }) => lines?.added ?? 0),
      removed: sumBy(found.files, ({ lines }) => lines?.removed ?? 0),
      uncommitted: found.uncommitted,
    };
    if (isDeepStrictEqual(this.of(top), { head: found.head, counts })) return;
    this.#seen.set(top, { head: found.head, counts });
    this.options.changed.emit();
  }

  /** If git cannot say, the review says why when it is opened. */
  async refresh(top: string): Promise<void> {
    try {
      this.note(top, await changesOf(this.options, top, 'branch'));
    } catch (error) {
      if (!(error instanceof RequestError) && !this.#stopped) console.error(error);
      if (this.#seen.delete(top)) this.options.changed.emit();
    }
  }

  async quit(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#looking;
  }

  #stir(pane: Pane | undefined): void {
    if (!pane || !(pane.record.worktree || pane.record.provider)) return;
    if (this.#due.size === 0 && !this.#looking) this.#lookIn(SETTLE_MS);
    this.#due.add(pane);
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#stopped)
      this.#timer = setTimeout(
        () => void (this.#looking = this.#look().then(() => this.#plan())),
        ms,
      ).unref();
  }

  async #look(): Promise<void> {
    const { panes, checkouts } = this.options;
    const due = [...this.#due, ...(this.#due.size === 0 ? this.#working() : [])].filter((pane) =>
      panes.isOpen(pane),
    );
    this.#due.clear();
    for (const pane of due) {
      const before = this.ofPane(pane);
      this.#tops.set(pane, checkouts.find(pane));
      if (this.ofPane(pane) !== before) this.options.changed.emit();
    }
    for (const top of new Set(due.map((pane) => this.#tops.get(pane))))
      if (top && !this.#stopped) await this.refresh(top);
  }

  #plan(): void {
    this.#looking = undefined;
    if (this.#due.size > 0) this.#lookIn(SETTLE_MS);
    else if (this.#working().length > 0) this.#lookIn(WORKING_MS);
  }

  #working(): Pane[] {
    const { panes, statuses } = this.options;
    return panes.all.filter((pane) => pane.record.provider && statuses.reported(pane).status === 'working');
  }
}
