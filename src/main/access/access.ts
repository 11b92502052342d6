// Who is asking, what they may call, and which panes exist as far as they can tell.
// A device's grant is looked up at each check, so a change or a revocation applies at once.
import type { Audience } from '@shared/api/declare';
import type { Grant } from '@shared/api/devices';
import { RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import type { Devices } from '../devices/devices';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Shell } from '../shells/shell';
import { type Caller, type Credentials, sameSecret } from './credentials';

export type Listener = 'local' | 'remote';

export class Access {
  readonly #credentials: Credentials;
  readonly #panes: Panes;
  readonly #devices: Devices;

  constructor(credentials: Credentials, panes: Panes, devices: Devices) {
    this.#credentials = credentials;
    this.#panes = panes;
    this.#devices = devices;
  }

  /** The remote listener knows devices only, so a leaked key or token is useless from the network. */
  identify(credential: string | undefined, listener: Listener): Caller {
    if (!credential) return { kind: 'anonymous' };
    if (listener === 'local') {
      if (sameSecret(credential, this.#credentials.ownerKey)) return { kind: 'owner' };
      const pane = this.#credentials.paneOf(credential);
      if (pane && this.#panes.find(pane)) return { kind: 'agent', pane };
    }
    const device = this.#devices.authenticate(credential);
    return device ? { kind: 'device', id: device } : { kind: 'anonymous' };
  }

  /** Nothing for an agent, and for a caller that is unknown or revoked. */
  grantOf(caller: Caller): Grant | undefined {
    if (caller.kind === 'owner') return 'owner';
    return caller.kind === 'device' ? this.#devices.find(caller.id)?.grant : undefined;
  }

  /** Why the caller may not call an operation that is for the owner and `also`. */
  refusal(caller: Caller, also: readonly Audience[] = []): RequestError | undefined {
    const grant = this.grantOf(caller);
    if (grant === 'owner' || also.includes('anyone')) return undefined;
    if (caller.kind === 'agent') {
      return also.includes('agent')
        ? undefined
        : new RequestError(403, "A pane's token cannot use this route.");
    }
    if (!grant)
      return new RequestError(401, 'Send a valid credential in X-AuthKey or Authorization: Bearer.');
    if (also.includes('view') || also.includes(grant)) return undefined;
    return new RequestError(403, `A device with the "${grant}" grant cannot use this route.`);
  }

  sees(caller: Caller, pane: Pane): boolean {
    if (!pane.record.private || this.grantOf(caller) === 'owner') return true;
    return caller.kind === 'agent' && caller.pane === pane.id;
  }

  /** A pane that the caller may act on: any for a person, and only its own for an agent. */
  pane(caller: Caller, id: PaneId): Pane {
    const pane = this.#panes.find(id);
    if (!pane || !this.sees(caller, pane)) throw new RequestError(404, `There is no pane ${id}.`);
    if (caller.kind === 'agent' && caller.pane !== id)
      throw new RequestError(403, "A pane's token reaches no other pane.");
    return pane;
  }

  /** A shell that a person may act on. */
  shell(caller: Caller, id: ShellId): { pane: Pane; shell: Shell } {
    const found = this.#panes.findShell(id);
    if (!found || !this.sees(caller, found.pane)) throw new RequestError(404, `There is no shell ${id}.`);
    return found;
  }
}
