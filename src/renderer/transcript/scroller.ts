// Keeps a transcript at its end until the person scrolls up, and then keeps what they are reading in place.

export interface ScrollerEvents {
  following(following: boolean): void;
  /** The view is within a screen of one end of what is drawn. */
  near(edge: 'top' | 'bottom'): void;
}

/** Zoom leaves fractions of a pixel. */
const END_PX = 2;
/** A scroll that has not moved for this many frames has ended. */
const GLIDE_FRAMES = 5;
/** A scroll that the person began has started within this. */
const GESTURE_MS = 1000;
const GESTURES = ['wheel', 'touchmove', 'pointerdown', 'keydown'];

export class Scroller {
  #element: HTMLElement | undefined;
  #events: ScrollerEvents | undefined;
  #following = true;
  /** The last entry drawn is the newest. */
  #atLatest = true;
  #seen = { top: 0, end: 0 };
  /** An entry in view, and how far below the view's top it was. */
  #anchor: { entry: Element; offset: number } | undefined;
  #hidden = false;
  /** Counts down after a jump, while an animated scroll from before it may still be pulling the view up. */
  #gliding = 0;
  #gestureAt = -Infinity;

  attach(element: HTMLElement, events: ScrollerEvents): () => void {
    this.#element = element;
    this.#events = events;
    const observer = new ResizeObserver(() => this.#settle());
    for (const target of [element, ...element.children]) observer.observe(target);
    const detached = new AbortController();
    const listening = { passive: true, signal: detached.signal };
    element.addEventListener('scroll', () => this.#settle(), listening);
    for (const type of GESTURES)
      element.addEventListener(type, () => (this.#gestureAt = performance.now()), listening);
    return () => {
      observer.disconnect();
      detached.abort();
      this.#element = undefined;
    };
  }

  /** Call it when other entries have been drawn. The browser's scroll anchoring fails at the very top, and some browsers have none. */
  drawn(atLatest: boolean): void {
    this.#atLatest = atLatest;
    const atTop = this.#seen.top === 0 && this.#element?.scrollTop === 0;
    if (atTop || !CSS.supports('overflow-anchor', 'auto')) this.#restore();
    // Dropping entries can move the view up, and that is not the person's doing.
    this.#seen.top = 0;
    this.#settle();
  }

  /** Call it when an entry is added. The previous one may shrink as it loses its buttons, which would look like scrolling up. */
  changed(): void {
    if (this.#following) this.#settle();
  }

  follow(): void {
    if (!this.#following) this.#outlastGlide();
    this.#setFollowing(true);
    this.#seen.top = 0;
    this.#settle();
  }

  /** Stays where it is through a change that the person has asked for, such as opening a card. */
  hold(): void {
    this.#setFollowing(false);
    requestAnimationFrame(() => this.#settle());
  }

  #outlastGlide(): void {
    const frame = (): void => {
      if (--this.#gliding > 0) requestAnimationFrame(frame);
    };
    if (this.#gliding === 0) requestAnimationFrame(frame);
    this.#gliding = GLIDE_FRAMES;
  }

  #settle(): void {
    const element = this.#element;
    if (!element) return;
    const wasHidden = this.#hidden;
    this.#hidden = element.clientHeight === 0;
    if (this.#hidden) return;
    if (wasHidden) this.#restore();

    const end = element.scrollHeight - element.clientHeight;
    // A shorter page or a taller view also moves it up, even if it has grown again by the time that this is called.
    const meant =
      end === this.#seen.end || (end > this.#seen.end && performance.now() - this.#gestureAt < GESTURE_MS);
    const movedUp = !wasHidden && meant && element.scrollTop < Math.min(this.#seen.top, end) - END_PX / 2;
    if (movedUp && this.#gliding > 0) this.#outlastGlide();
    else if (movedUp) this.#setFollowing(false);
    else if (end - element.scrollTop <= END_PX && this.#atLatest) this.#setFollowing(true);
    if (this.#following) element.scrollTop = end;

    const top = element.scrollTop;
    this.#seen = { top, end };
    this.#anchor = this.#following ? undefined : this.#findAnchor(element);
    if (top < element.clientHeight) this.#events?.near('top');
    if (end - top < element.clientHeight && !this.#atLatest) this.#events?.near('bottom');
  }

  #findAnchor(element: HTMLElement): { entry: Element; offset: number } | undefined {
    const { top } = element.getBoundingClientRect();
    const entry = [...element.querySelectorAll('[data-entry]')].find(
      (each) => each.getBoundingClientRect().bottom > top,
    );
    return entry && { entry, offset: entry.getBoundingClientRect().top - top };
  }

  #restore(): void {
    const [element, anchor] = [this.#element, this.#anchor];
    if (!element || !anchor?.entry.isConnected) return;
    element.scrollTop +=
      anchor.entry.getBoundingClientRect().top - element.getBoundingClientRect().top - anchor.offset;
  }

  #setFollowing(following: boolean): void {
    if (following === this.#following) return;
    this.#following = following;
    this.#element?.toggleAttribute('data-reading', !following);
    this.#events?.following(following);
  }
}
