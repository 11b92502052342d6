// The page whose viewpoint the services have. See `shared/viewpoint.ts`.
import type { MachineId } from '@shared/ids';
import type { Signal } from '@shared/signal';
import { seenFrom, type Viewpoint } from '@shared/viewpoint';
import type { Workspaces } from './workspaces';

export class Leader {
  #page: string | null = null;

  constructor(
    private readonly workspaces: Workspaces,
    private readonly machines: { readonly all: readonly { id: MachineId }[] },
    private readonly changed: Signal,
  ) {}

  get page(): string | null {
    return this.#page;
  }

  /** The leader's own viewpoint is not taken again, since it may be older than what its calls have done. */
  follow(page: string, viewpoint: Viewpoint): void {
    if (page === this.#page) return;
    this.#page = page;
    const { all, active, activeMachine } = this.workspaces;
    const state = { workspaces: all, activeWorkspace: active.id, activeMachine, machines: this.machines.all };
    const seen = seenFrom(state, viewpoint);
    for (const workspace of seen.workspaces) this.workspaces.refocus(workspace);
    this.workspaces.activate(this.workspaces.get(seen.activeWorkspace), seen.activeMachine);
    this.changed.emit();
  }

  leave(page: string): void {
    if (page !== this.#page) return;
    this.#page = null;
    this.changed.emit();
  }
}
