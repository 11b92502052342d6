// Things that the user must be told and that belong to no request: a full disk, a damaged database.
import type { Signal } from '@shared/signal';
import type { Notice } from '@shared/state';

export class Notices {
  /** By id, and each cause has one id, so they cannot pile up. */
  readonly #notices = new Map<string, Notice>();
  readonly #changed: Signal;
  readonly #report: (text: string) => void;

  constructor(changed: Signal, report: (text: string) => void) {
    this.#changed = changed;
    this.#report = report;
  }

  get all(): Notice[] {
    return [...this.#notices.values()];
  }

  post(id: string, level: Notice['level'], text: string): void {
    if (this.#notices.get(id)?.text === text) return;
    this.#notices.set(id, { id, level, text });
    this.#report(text);
    this.#changed.emit();
  }

  withdraw(id: string): void {
    if (this.#notices.delete(id)) this.#changed.emit();
  }
}
