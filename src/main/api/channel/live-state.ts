// The state as pages see it: one immutable copy for all of them, built again only when one asks after a change. It
// keeps the objects that did not change, so finding what to send a page costs little.
import { applyPatch, diff } from '@shared/patch';
import { Signal } from '@shared/signal';
import type { AppState } from '@shared/state';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Tracker } from '../../workspace/panes/tracker';

/**
 * Agents spin their titles ten times a second, each at its own moment. All of them together cost a page one frame in
 * this time. The first title after a pause is not held back.
 */
const TITLE_INTERVAL_MS = 500;

export class LiveState {
  /** `current` may be different. Unlike the services' own signal, this includes the titles that programs set. */
  readonly changed = new Signal();
  readonly #retitled = new Set<Pane>();
  #state: AppState | undefined;
  #stale = true;
  #titleTimer: NodeJS.Timeout | undefined;
  #titlesAnnouncedAt = -Infinity;

  constructor(
    private readonly build: () => AppState,
    panes: Panes,
    private readonly tracker: Tracker,
    changed: Signal,
  ) {
    changed.on(() => {
      this.#stale = true;
      this.changed.emit();
    });
    panes.shellStarted.on(({ pane, shell }) =>
      shell.output.screen.onTitle(() => panes.isOpen(pane) && this.#noteTitle(pane)),
    );
    panes.closed.on((pane) => this.#retitled.delete(pane));
  }

  get current(): AppState {
    let state = this.#state as AppState;
    // The patch is copied because the services change some of their objects in place.
    if (this.#stale) state = applyPatch(state, structuredClone(diff(state, this.build())));
    const titles = [...this.#retitled]
      .map((pane) => ({ id: pane.id, title: this.tracker.titleOf(pane) }))
      .filter(({ id, title }) => state.panes[id]?.title !== title)
      .map(({ id, title }) => [id, { title: [title] }]);
    if (titles.length > 0) state = applyPatch(state, { panes: Object.fromEntries(titles) });
    this.#stale = false;
    this.#retitled.clear();
    return (this.#state = state);
  }

  #noteTitle(pane: Pane): void {
    this.#retitled.add(pane);
    if (this.#titleTimer) return;
    const announce = (): void => {
      this.#titleTimer = undefined;
      this.#titlesAnnouncedAt = performance.now();
      this.changed.emit();
    };
    const wait = Math.max(0, this.#titlesAnnouncedAt + TITLE_INTERVAL_MS - performance.now());
    this.#titleTimer = setTimeout(announce, wait).unref();
  }
}
