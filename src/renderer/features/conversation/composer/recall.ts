// One walk back through earlier messages, which sets the draft aside until it returns.

export class Recall {
  /** Newest first. */
  readonly #messages: string[];
  /** What the box held at each place when it was left. The draft is at 0. */
  readonly #left = new Map<number, string>();
  #at = 0;

  constructor(oldestFirst: readonly string[]) {
    this.#messages = [...new Set(oldestFirst.toReversed())].filter((text) => text.trim() !== '');
  }

  /** The draft, while an earlier message shows in its place. */
  get setAside(): string | undefined {
    return this.#at === 0 ? undefined : this.#left.get(0);
  }

  isUnedited(shown: string): boolean {
    return shown === this.#messages[this.#at - 1];
  }

  /** What to show next, or nothing at either end. */
  step(back: boolean, shown: string): string | undefined {
    const to = this.#at + (back ? 1 : -1);
    const text = this.#left.get(to) ?? this.#messages[to - 1];
    if (text === undefined) return undefined;
    this.#left.set(this.#at, shown);
    this.#at = to;
    return text;
  }
}
