// Which agents may work with the other panes of their workspace, and showing the person when they do.
import { RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import type { PaneState } from '@shared/state';
import type { Approvals } from '../workspace/approvals/approvals';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';
import type { Tracker } from '../workspace/panes/tracker';
import type { Workspaces } from '../workspace/panes/workspaces';
import type { Rights } from './rights';

export interface TeamworkOptions {
  panes: Panes;
  workspaces: Workspaces;
  tracker: Tracker;
  approvals: Approvals;
  rights: Rights;
  changed: Signal;
}

/** A read takes no time, so it shows for this long: enough to be noticed, and to span a model's next step. */
const READING_MS = 8000;
/** More than a person can follow, and it stops an agent that opens panes in a loop. */
const MAX_OPENED = 20;

export class Teamwork {
  /** One question for each pane, however many of its calls wait. It outlasts them, since a tool call soon times out. */
  readonly #asking = new Map<Pane, { allowed: Promise<boolean>; moot: AbortController }>();
  /** The panes whose agents have read each pane. One is still reading while it has a call or a timer. */
  readonly #readers = new Map<Pane, Map<PaneId, { calls: number; timer?: NodeJS.Timeout | undefined }>>();

  constructor(private readonly options: TeamworkOptions) {
    const { panes, rights } = options;
    rights.changed.on(() => this.#withdrawMoot());
    panes.closed.on((closed) => {
      for (const reader of this.#readers.get(closed)?.values() ?? []) clearTimeout(reader.timer);
      this.#readers.delete(closed);
      for (const readers of this.#readers.values()) {
        clearTimeout(readers.get(closed.id)?.timer);
        readers.delete(closed.id);
      }
    });
  }

  isTeammate(pane: Pane): boolean {
    const { workspace } = this.options.workspaces.locate(pane.id);
    return workspace.teamwork || pane.record.teammateIn === workspace.id;
  }

  together(a: Pane, b: Pane): boolean {
    const { workspaces } = this.options;
    return workspaces.locate(a.id).workspace === workspaces.locate(b.id).workspace;
  }

  setTeammate(pane: Pane, teammate: boolean): void {
    const { panes, workspaces } = this.options;
    panes.update(pane, { teammateIn: teammate ? workspaces.locate(pane.id).workspace.id : null });
  }

  /** Returns once the pane's agent is a teammate, asking the person if need be. */
  async admit(id: PaneId): Promise<void> {
    const { panes } = this.options;
    while (!this.isTeammate(panes.get(id))) {
      if (!(await this.#ask(panes.get(id))))
        throw new RequestError(403, 'The person has not allowed this agent to work with other panes.');
    }
  }

  checkRoomToOpen(opener: PaneId): void {
    if (this.options.panes.all.filter(({ record }) => record.openedBy === opener).length >= MAX_OPENED)
      throw new RequestError(409, `This agent already has ${MAX_OPENED} panes open; close one first.`);
  }

  readersOf(pane: Pane): PaneState['readers'] {
    const readers = [...(this.#readers.get(pane) ?? [])];
    return readers.map(([id, { calls, timer }]) => ({ pane: id, now: calls > 0 || timer !== undefined }));
  }

  /** The pane shows who is reading it, while `work` lasts and a little longer. */
  async reading<T>(pane: Pane, by: PaneId, work: () => T | Promise<T>): Promise<T> {
    const { panes, changed } = this.options;
    if (pane.id === by) return work();
    const readers = this.#readers.get(pane);
    const reader = readers?.get(by) ?? { calls: 0 };
    this.#readers.set(pane, new Map(readers).set(by, reader));
    clearTimeout(reader.timer);
    reader.timer = undefined;
    reader.calls++;
    changed.emit();
    try {
      return await work();
    } finally {
      if (--reader.calls === 0 && panes.isOpen(pane) && panes.find(by)) {
        reader.timer = setTimeout(() => {
          reader.timer = undefined;
          changed.emit();
        }, READING_MS);
      }
    }
  }

  /** False only if the person refused. */
  #ask(pane: Pane): Promise<boolean> {
    const known = this.#asking.get(pane);
    if (known) return known.allowed;
    const { panes, workspaces, approvals } = this.options;
    const { workspace } = workspaces.locate(pane.id);
    const moot = new AbortController();
    const request = {
      kind: 'teamwork',
      summary: `Let “${this.options.tracker.titleOf(pane)}” work with the other panes of ${workspace.name}?`,
      detail:
        'It could list and read them, and open panes of its own to work in. It could not type into yours, or see a private one.',
      always: `Every agent in ${workspace.name}`,
    } as const;
    const allowed = approvals.ask(pane, request, moot.signal).then((verdict) => {
      this.#asking.delete(pane);
      if (verdict?.always && workspaces.all.includes(workspace))
        workspaces.update(workspace, { teamwork: true });
      else if (verdict?.allow) panes.update(pane, { teammateIn: workspace.id });
      return verdict?.allow ?? true;
    });
    this.#asking.set(pane, { allowed, moot });
    return allowed;
  }

  /** Withdraws questions that need no answer now, as when the person has answered Always for another pane. */
  #withdrawMoot(): void {
    for (const [pane, { moot }] of this.#asking)
      if (this.options.panes.find(pane.id) && this.isTeammate(pane)) moot.abort();
  }
}
