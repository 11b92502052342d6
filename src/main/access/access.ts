// Who is asking, what they may call, and which panes exist as far as they can tell.
// A device's grant is looked up at each check, so a change or a revocation applies at once.
import type { Audience } from '@shared/api/declare';
import type { Grant } from '@shared/api/devices';
import { RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import type { Typist } from '../terminal/input/typist';
import type { Shell } from '../terminal/shells/shell';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';
import { type Caller, type Credentials, holdTo, sameSecret } from './credentials';
import type { Devices } from './devices/devices';
import type { Managers } from './managers';
import type { Teamwork } from './teamwork';

export type Listener = 'local' | 'remote';

/** What an agent must be to a pane: its own agent, a teammate that reads it, or its opener. */
export type Role = Extract<Audience, 'agent' | 'teammate' | 'opener'>;
const ROLES: readonly Audience[] = ['agent', 'teammate', 'opener'];

const NOT_GRANTED =
  'This pane may not manage others. The person can allow that with Let It Manage Panes, in its menu.';
const SUSPENDED = 'This pane may not manage others while an agent runs in it.';

const missing = (name: string): RequestError => new RequestError(404, `There is no ${name}.`);

export class Access {
  constructor(
    private readonly credentials: Credentials,
    private readonly allPanes: Panes,
    private readonly devices: Devices,
    private readonly teamwork: Teamwork,
    private readonly managers: Managers,
  ) {}

  /** The remote listener knows devices only, so a leaked key or token is useless from the network. */
  identify(credential: string | undefined, listener: Listener): Caller {
    if (!credential) return { kind: 'anonymous' };
    if (listener === 'local') {
      if (sameSecret(credential, this.credentials.ownerKey)) return { kind: 'owner' };
      const pane = this.credentials.paneOf(credential);
      if (pane && this.allPanes.find(pane)) return { kind: 'agent', pane };
    }
    const device = this.devices.authenticate(credential, listener === 'remote');
    return device ? { kind: 'device', id: device } : { kind: 'anonymous' };
  }

  /** Nothing for an agent, and for a caller that is unknown or revoked. */
  grantOf(caller: Caller): Grant | undefined {
    if (caller.kind === 'owner') return 'owner';
    return caller.kind === 'device' ? this.devices.grantOf(caller.id) : undefined;
  }

  /** The caller is in a pane that the person lets manage the others, and no agent runs there. */
  manages(caller: Caller): boolean {
    return caller.kind === 'agent' && this.managers.stateOf(this.allPanes.find(caller.pane)) === 'active';
  }

  /** Whom history names for this caller's keys: a device, whatever its grant, or else the person at the desktop. */
  typist(caller: Caller): Typist {
    return caller.kind === 'device' ? { device: this.devices.find(caller.id)?.name ?? '' } : 'human';
  }

  /** Why the caller may not call an operation that is for the owner and `also`. */
  refusal(caller: Caller, also: readonly Audience[] = []): RequestError | undefined {
    const grant = this.grantOf(caller);
    if (grant === 'owner' || also.includes('anyone')) return undefined;
    if (caller.kind === 'agent') {
      if (also.some((audience) => ROLES.includes(audience))) return undefined;
      if (!also.includes('manager')) return new RequestError(403, "A pane's token cannot use this route.");
      const state = this.managers.stateOf(this.allPanes.find(caller.pane));
      return state === 'active' ? undefined : new RequestError(403, state ? SUSPENDED : NOT_GRANTED);
    }
    if (!grant)
      return new RequestError(401, 'Send a valid credential in X-AuthKey or Authorization: Bearer.');
    if (also.includes('view') || also.includes(grant)) return undefined;
    return new RequestError(403, `A device with the "${grant}" grant cannot use this route.`);
  }

  /** Throws that refusal, now or later in the caller's call. */
  require(caller: Caller, also?: readonly Audience[]): void {
    holdTo(caller, `for ${also?.join() ?? ''}`, () => {
      const refusal = this.refusal(caller, also);
      if (refusal) throw refusal;
    });
  }

  /** An agent's token dies with its pane, and so does its call. */
  requireOwnPane(caller: Caller): void {
    if (caller.kind === 'agent') holdTo(caller, 'own pane', () => this.allPanes.get(caller.pane));
  }

  sees(caller: Caller, pane: Pane): boolean {
    if (!pane.record.private || this.grantOf(caller) === 'owner') return true;
    return caller.kind === 'agent' && caller.pane === pane.id;
  }

  requireSight(caller: Caller, pane: Pane): void {
    holdTo(caller, `sight of ${pane.id}`, () => {
      if (!this.sees(caller, pane)) throw missing(`pane ${pane.id}`);
    });
  }

  /** The panes that the caller may list. */
  panes(caller: Caller): Pane[] {
    const own = caller.kind === 'agent' && !this.manages(caller) ? this.allPanes.get(caller.pane) : undefined;
    return this.allPanes.all.filter(
      (pane) => this.sees(caller, pane) && (!own || this.teamwork.together(own, pane)),
    );
  }

  /** A pane that the caller may act on: any that a person sees, and for an agent one in which it has this role. */
  pane(caller: Caller, id: PaneId, role: Role = 'agent'): Pane {
    const pane = this.allPanes.find(id);
    if (!pane) throw missing(`pane ${id}`);
    this.#reach(caller, pane, role, `pane ${id}`);
    return pane;
  }

  /** The same for either of a pane's shells. */
  shell(caller: Caller, id: ShellId, role: 'teammate' | 'opener' = 'opener'): { pane: Pane; shell: Shell } {
    const found = this.allPanes.findShell(id);
    if (!found) throw missing(`shell ${id}`);
    this.#reach(caller, found.pane, role, `shell ${id}`);
    return found;
  }

  /** Reads a pane, in view of the person if the caller is an agent. */
  async reading<T>(caller: Caller, pane: Pane, work: () => T | Promise<T>): Promise<T> {
    return caller.kind === 'agent' ? this.teamwork.reading(pane, caller.pane, work) : work();
  }

  #reach(caller: Caller, pane: Pane, role: Role, name: string): void {
    holdTo(caller, `${role} ${pane.id}`, () => {
      if (!this.#admits(caller, pane, role)) throw missing(name);
    });
  }

  /** False for a pane that does not exist as far as the caller can tell. Any other refusal is thrown. */
  #admits(caller: Caller, pane: Pane, role: Role): boolean {
    if (!this.sees(caller, pane)) return false;
    // Closing a pane ends its processes, and a call that waited on one may still say how it ended.
    if (!this.allPanes.isOpen(pane)) return true;
    if (caller.kind !== 'agent') return true;
    if (role === 'agent') {
      if (caller.pane !== pane.id)
        throw new RequestError(403, "On this route a pane's token reaches no other pane.");
      return true;
    }
    const own = this.allPanes.get(caller.pane);
    if (this.manages(caller) && (role === 'teammate' || pane !== own)) return true;
    if (!this.teamwork.together(own, pane)) return false;
    if (role === 'opener' && pane.record.openedBy !== own.id)
      throw new RequestError(403, 'An agent may write to and close only the panes that it opened.');
    if (!this.teamwork.isTeammate(own))
      throw new RequestError(403, 'The person no longer allows this agent to work with other panes.');
    return true;
  }
}
