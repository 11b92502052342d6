// Turns the services' state into the one that this page shows. See `shared/viewpoint.ts`.
import { isEqual } from 'es-toolkit';
import type { AppState } from '@shared/state';
import { seenFrom, type Viewpoint, viewpointAt, viewpointOf } from '@shared/viewpoint';
import type { Client } from './client';
import { type Place, placeIn } from './place';
import { share } from './share';

const PAGE = crypto.getRandomValues(new Uint32Array(3)).join('');

const currentOf = (state: AppState): Place => placeIn(state, state.activeMachine ?? undefined);

export class OwnViewpoint {
  /** As the services have it, and as this page does. */
  served: AppState;
  app: AppState;
  /** Moves that this page has made ahead of the services, which have not answered for them yet. */
  #ahead = 0;

  /** The page starts at `wanted`, as soon as the machine has been reached. */
  constructor(
    private readonly client: Pick<Client, 'machine' | 'send'>,
    first: AppState,
    private wanted: Place | undefined,
  ) {
    this.served = this.app = first;
    this.take(first);
  }

  /** With no leader, every page goes where an operation takes the services. */
  take(served: AppState): AppState {
    const moved = served.leader === null && !isEqual(currentOf(served), currentOf(this.served));
    const start = this.#start(served);
    const follows = this.#ahead === 0 && (served.leader === PAGE || moved);
    const from = start ?? (follows ? undefined : viewpointOf(this.app));
    const app = share(this.app, from ? { ...served, ...seenFrom(served, from) } : served);
    this.served = served;
    return (this.app = app);
  }

  /** Call it before acting for the person, so that the services act on what this page shows. */
  lead(): void {
    if (this.served.leader !== PAGE)
      this.client.send({ type: 'lead', page: PAGE, viewpoint: viewpointOf(this.app) });
  }

  /** Goes there at once, and stays until the services have answered for the same move. */
  moveAhead(to: Partial<Viewpoint>, answered: Promise<unknown>): AppState {
    this.#ahead++;
    void answered.finally(() => this.#ahead--);
    const own = viewpointOf(this.app);
    const from = {
      ...own,
      ...to,
      tabs: [...(to.tabs ?? []), ...own.tabs],
      panes: [...(to.panes ?? []), ...own.panes],
    };
    return (this.app = share(this.app, { ...this.app, ...seenFrom(this.app, from) }));
  }

  #start(state: AppState): Viewpoint | undefined {
    const { workspaces, activeWorkspace } = state;
    if (!this.wanted || workspaces.length === 0) return undefined;
    const { machine, workspace = activeWorkspace, pane } = this.wanted;
    this.wanted = undefined;
    // The workspace and the pane are those of the machine that is shown.
    if (machine !== this.client.machine)
      return { machine: machine ?? null, workspace: activeWorkspace, tabs: [], panes: [] };
    return { machine: null, workspace, tabs: [], panes: [], ...(pane && viewpointAt(state, pane)) };
  }
}
