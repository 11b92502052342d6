// Things that the user must be told and that belong to no request: a full disk, a damaged database.
import type { Signal } from '@shared/signal';
import type { Notice } from '@shared/state';

/** How soon a warning goes once the person has put its cause right. */
const CHECK_MS = 1000;

/** Whether a notice's cause has gone. It may try again what failed, and throw if that fails again. */
type Mended = () => unknown;

export class Notices {
  /** Each cause has one id, so that notices cannot pile up. */
  readonly #notices = new Map<string, Notice>();
  readonly #checks = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly changed: Signal,
    private readonly report: (text: string) => void,
  ) {}

  get all(): Notice[] {
    return [...this.#notices.values()];
  }

  /** With `mended`, the notice is withdrawn as soon as that gives anything but `false`. */
  post(id: string, level: Notice['level'], text: string, mended?: Mended): void {
    this.#watch(id, mended);
    if (this.#notices.get(id)?.text === text) return;
    this.#notices.set(id, { id, level, text });
    this.report(text);
    this.changed.emit();
  }

  withdraw(id: string): void {
    this.#watch(id, undefined);
    if (this.#notices.delete(id)) this.changed.emit();
  }

  stop(): void {
    for (const id of this.#checks.keys()) this.#watch(id, undefined);
  }

  #watch(id: string, mended: Mended | undefined): void {
    clearTimeout(this.#checks.get(id));
    this.#checks.delete(id);
    if (!mended) return;
    const check = async (): Promise<void> => {
      const [outcome] = await Promise.allSettled([Promise.resolve().then(mended)]);
      if (this.#checks.get(id) !== timer) return;
      if (outcome.status === 'fulfilled' && outcome.value !== false) this.withdraw(id);
      else timer.refresh();
    };
    const timer = setTimeout(() => void check(), CHECK_MS).unref();
    this.#checks.set(id, timer);
  }
}
