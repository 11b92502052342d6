// Starts the shells of restored and reopened panes, those on screen first. Each takes tens of milliseconds, which with
// many panes would keep the window waiting for seconds.
import { panesOf } from '@shared/layout';
import type { Pane } from './pane';
import type { Panes } from './panes';
import type { Terminals } from './terminals';
import type { Workspaces } from './workspaces';

/** Time for the window to draw those on screen, before the rest compete with it. */
const HEAD_START_MS = 1500;
/** The pause between two starts, so that typing is not held up. */
const PAUSE_MS = 10;

export class Restoring {
  readonly #waiting = new Set<Pane>();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    panes: Panes,
    private readonly workspaces: Workspaces,
    private readonly terminals: Terminals,
  ) {
    panes.closed.on((pane) => this.#forget(pane));
  }

  begin(panes: readonly Pane[]): void {
    for (const pane of panes) this.#waiting.add(pane);
    this.startShowing();
    clearTimeout(this.#timer);
    if (this.#waiting.size > 0) this.#timer = setTimeout(() => this.#startNext(), HEAD_START_MS);
  }

  startShowing(): void {
    if (this.#waiting.size === 0) return;
    const { tabs, activeTab } = this.workspaces.active;
    const showing = tabs.flatMap(({ id, layout }) => (id === activeTab ? panesOf(layout) : []));
    for (const pane of this.#waiting) if (showing.includes(pane.id)) this.start(pane);
  }

  /** Starts all that are waiting, since a caller of the API may name any pane. */
  finish(): void {
    for (const pane of this.#waiting) this.start(pane);
  }

  /** Does nothing unless the pane is still waiting. */
  start(pane: Pane): void {
    if (this.#forget(pane)) this.terminals.startAfresh(pane);
  }

  #forget(pane: Pane): boolean {
    const waited = this.#waiting.delete(pane);
    if (this.#waiting.size === 0) clearTimeout(this.#timer);
    return waited;
  }

  #startNext(): void {
    const [pane] = this.#waiting;
    if (pane) this.start(pane);
    if (this.#waiting.size > 0) this.#timer = setTimeout(() => this.#startNext(), PAUSE_MS);
  }
}
