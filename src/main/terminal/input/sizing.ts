// Who sets a shell's size: of the owner's views that are showing, the one that last had focus.
// With none showing, the last explicit resize stands.
import type { Size } from '@shared/size';

export class Sizing {
  readonly #showing = new Map<object, Size>();
  readonly #focusOrder = new WeakMap<object, number>();
  #focusCount = 0;
  #explicit: Size | undefined;

  constructor(private readonly apply: (size: Size) => void) {}

  get byView(): boolean {
    return this.#showing.size > 0;
  }

  show(view: object, size: Size): void {
    this.#showing.set(view, size);
    this.#settle();
  }

  hide(view: object): void {
    if (this.#showing.delete(view)) this.#settle();
  }

  focus(view: object): void {
    this.#focusOrder.set(view, ++this.#focusCount);
    this.#settle();
  }

  request(size: Size): void {
    this.#explicit = size;
    this.#settle();
  }

  #settle(): void {
    let best = { order: -1, size: this.#explicit };
    for (const [view, size] of this.#showing) {
      const order = this.#focusOrder.get(view) ?? 0;
      if (order > best.order) best = { order, size };
    }
    if (best.size) this.apply(best.size);
  }
}
