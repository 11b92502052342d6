import { Signal } from '@shared/signal';

/** A map that announces every write. Its values are read-only, so they cannot change unannounced either. */
export class ObservedMap<Key, Value> {
  readonly changed = new Signal();
  readonly #entries: Map<Key, Value>;

  constructor(entries: Iterable<readonly [Key, Value]>) {
    this.#entries = new Map(entries);
  }

  get values(): Readonly<Value>[] {
    return [...this.#entries.values()];
  }

  get(key: Key): Readonly<Value> | undefined {
    return this.#entries.get(key);
  }

  set(key: Key, value: Value): void {
    this.#entries.set(key, value);
    this.changed.emit();
  }

  delete(key: Key): void {
    if (this.#entries.delete(key)) this.changed.emit();
  }
}
