// Every pane with its status, to choose one from.
import type { PaneId } from '@shared/ids';
import { panesIn } from '@shared/layout';
import { saidBy } from '@shared/pane-words';
import type { AppState, PaneState } from '@shared/state';
import { underHome } from '@shared/wording';
import { type Frame, textFrame } from './frame';
import { keyName, type Typed } from './input';
import {
  bold,
  dim,
  type Host,
  inverse,
  needsPerson,
  oneLine,
  type Page,
  scrollOf,
  statusOf,
  yellow,
} from './page';

const STATUS_COLS = 'interrupted'.length;

/** In the sidebar's order. */
export const allPanes = (app: AppState): PaneState[] =>
  app.workspaces.flatMap(panesIn).flatMap((id) => app.panes[id] ?? []);

export class ListPage implements Page {
  readonly hint = 'Arrows choose · Enter shows · q leaves';

  constructor(
    private readonly host: Host,
    private chosen: PaneId | undefined,
  ) {}

  get #pane(): PaneState | undefined {
    const panes = allPanes(this.host.app);
    const pane = panes.find(({ id }) => id === this.chosen) ?? panes.find(needsPerson) ?? panes[0];
    this.chosen = pane?.id;
    return pane;
  }

  frame(): Frame {
    const { app, room } = this.host;
    const chosen = this.#pane;
    const lineOf = (pane: PaneState): string => {
      const status = statusOf(pane).padEnd(STATUS_COLS);
      const about =
        pane.approvals[0]?.summary ?? saidBy(pane) ?? pane.running ?? underHome(app.home, pane.cwd);
      const title = oneLine(pane.title);
      return `${pane === chosen ? '>' : ' '} ${needsPerson(pane) ? yellow(status) : status} ${pane === chosen ? inverse(title) : title}  ${dim(oneLine(about))}`;
    };
    const lines = app.workspaces.flatMap((workspace) => [
      bold(oneLine(workspace.name)),
      ...panesIn(workspace)
        .flatMap((id) => app.panes[id] ?? [])
        .map(lineOf),
    ]);
    if (!chosen) lines.push('', 'There are no panes. Ctrl+] c opens a terminal.');
    const top = Math.max(0, lines.findIndex((line) => line.startsWith('>')) + 1 - room.rows);
    // With wrapping off, a long line is cut.
    return {
      ...textFrame([`\x1b[?7l${lines.slice(top, top + room.rows).join('\n')}`], room),
      cursor: undefined,
    };
  }

  take(all: readonly Typed[]): void {
    const { host } = this;
    for (const typed of all) {
      const [key, panes, pane] = [keyName(typed), allPanes(host.app), this.#pane];
      if (key === 'enter' && pane) return host.show(pane.id);
      if (['q', 'escape', 'ctrl+c'].includes(key)) return host.uncover();
      const up = { k: 1, j: -1 }[key] ?? scrollOf(typed, host.room);
      if (pane) this.chosen = panes[Math.max(0, Math.min(panes.length - 1, panes.indexOf(pane) - up))]?.id;
    }
    host.draw();
  }
}
