// Starts the shell of a restored or reopened pane once it is needed: when a page shows the pane, or a call names it.
// Each start takes tens of milliseconds, and most of many panes are not looked at for a long time.
import type { PaneId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import type { Signal } from '@shared/signal';
import { nextSignal } from '@system/next-signal';
import type { Pane } from './pane';
import type { Panes } from './panes';
import type { Terminals } from './terminals';
import type { Workspaces } from './workspaces';

/** Allows for a slow profile, or a distant host. */
const PROMPT_MS = 5000;

export class Restoring {
  readonly #waiting = new Map<string, Pane>();
  /** When each pane was given its shell, and where its log then ended. */
  readonly #starts = new WeakMap<Pane, { atMs: number; end: number | undefined }>();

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
    this.#starts.set(pane, { atMs: performance.now(), end: pane.shell?.output.log.end });
    this.changed.emit();
  }

  /**
   * Waits for the first prompt of a shell that has just been started, or for any output if it has no hooks. Until then
   * its terminal may belong to a fork of Tandem that has yet to become the shell, or to a program of the profile.
   */
  async prompted(pane: Pane): Promise<void> {
    const [{ shell }, start] = [pane, this.#starts.get(pane)];
    if (!shell || !start) return;
    const leftMs = (): number => start.atMs + PROMPT_MS - performance.now();
    const starting = (): boolean =>
      shell.integration ? shell.commands.phase === 'starting' : shell.output.log.end === start.end;
    while (shell.running && starting() && leftMs() > 0)
      await nextSignal([shell.printed, shell.stopped], leftMs());
  }
}
