// Turns the services' state into the one that this page shows. See `shared/viewpoint.ts`.
import { isEqual } from 'es-toolkit';
import { panesOf } from '@shared/layout';
import type { AppState } from '@shared/state';
import { seenFrom, type Viewpoint, viewpointOf } from '@shared/viewpoint';
import type { Client } from './client';
import { type Place, placeIn } from './place';
import { share } from './share';

const PAGE = crypto.getRandomValues(new Uint32Array(3)).join('');

const currentOf = (state: AppState): Place => placeIn(state, state.activeMachine ?? undefined);

export class OwnViewpoint {
  /** As the services have it, and as this page does. */
  served: AppState;
  app: AppState;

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
    const from = start ?? (served.leader === PAGE || moved ? undefined : viewpointOf(this.app));
    const app = share(this.app, from ? { ...served, ...seenFrom(served, from) } : served);
    this.served = served;
    return (this.app = app);
  }

  /** Call it before acting for the person, so that the services act on what this page shows. */
  lead(): void {
    if (this.served.leader !== PAGE)
      this.client.send({ type: 'lead', page: PAGE, viewpoint: viewpointOf(this.app) });
  }

  #start({ workspaces, activeWorkspace }: AppState): Viewpoint | undefined {
    if (!this.wanted || workspaces.length === 0) return undefined;
    const { machine, workspace = activeWorkspace, pane } = this.wanted;
    this.wanted = undefined;
    const holder = workspaces
      .flatMap(({ tabs }) => tabs)
      .find(({ layout }) => panesOf(layout).some((id) => id === pane));
    // The workspace and the pane are those of the machine that is shown.
    if (machine !== this.client.machine)
      return { machine: machine ?? null, workspace: activeWorkspace, tabs: [], panes: [] };
    return { machine: null, workspace, tabs: holder ? [holder.id] : [], panes: pane ? [pane] : [] };
  }
}
