// The lines that extensions show above a pane's jobs: one for each extension and pane.
import { PaneId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import type { Panes } from '../../workspace/panes/panes';

/** It is one line, and part of every state that a page is sent. */
const LINE_CHARS = 200;

export class StatusLines {
  readonly #lines = new Map<PaneId, Map<string, string>>();

  constructor(
    private readonly panes: Panes,
    private readonly changed: Signal,
  ) {
    panes.closed.on(({ id }) => this.#lines.delete(id));
  }

  of(pane: PaneId): string[] {
    return [...(this.#lines.get(pane)?.values() ?? [])];
  }

  /** A pane may close at any time, so one that is not there is no error. */
  set(extension: string, pane: string, text: string | null): void {
    const id = PaneId.safeParse(pane).data;
    if (!id || !this.panes.find(id)) return;
    const line =
      text
        ?.replaceAll(/[\s\p{Cc}]+/gu, ' ')
        .trim()
        .slice(0, LINE_CHARS) || undefined;
    const lines = this.#lines.get(id) ?? new Map<string, string>();
    if (lines.get(extension) === line) return;
    if (line) this.#lines.set(id, lines.set(extension, line));
    else lines.delete(extension);
    this.changed.emit();
  }

  clear(extension: string): void {
    for (const pane of this.#lines.keys()) this.set(extension, pane, null);
  }
}
