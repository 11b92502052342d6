// Starts the shell of a restored or reopened pane once it is needed: when a page shows the pane, or a call names it.
// Each start takes tens of milliseconds, and most of many panes are not looked at for a long time.
import type { PaneId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import type { Signal } from '@shared/signal';
import type { Pane } from './pane';
import type { Panes } from './panes';
import type { Terminals } from './terminals';
import type { Workspaces } from './workspaces';

export class Restoring {
  readonly #waiting = new Map<string, Pane>();

  constructor(
    panes: Panes,
    private readonly workspaces: Workspaces,
    private readonly terminals: Terminals,
    private readonly changed: Signal,
  ) {
    panes.closed.on(({ id }) => this.#waiting.delete(id));
    panes.shellStarted.on(({ pane }) => this.#waiting.delete(pane.id));
  }

  /** Each pane has its status and its offer from now on, whether or not it has a shell. */
  begin(panes: readonly Pane[]): void {
    for (const pane of panes) this.terminals.noteEnded(pane);
    for (const pane of panes) this.#waiting.set(pane.id, pane);
    this.changed.emit();
  }

  /** Starts those in the current tab, which spares a page from asking for them. */
  startShowing(): void {
    if (this.#waiting.size === 0) return;
    const { tabs, activeTab } = this.workspaces.active;
    const tab = tabs.find(({ id }) => id === activeTab);
    for (const id of tab ? panesOf(tab.layout) : []) this.start(id);
  }

  waits(id: PaneId): boolean {
    return this.#waiting.has(id);
  }

  /** The waiting panes whose ids are among these values. */
  among(values: readonly unknown[]): Pane[] {
    return values.flatMap((value) => (typeof value === 'string' && this.#waiting.get(value)) || []);
  }

  /** Does nothing unless the pane is still waiting. */
  start(id: PaneId): void {
    const pane = this.#waiting.get(id);
    if (!pane) return;
    this.#waiting.delete(id);
    this.terminals.startAfresh(pane);
    this.changed.emit();
  }
}
