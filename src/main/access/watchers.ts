// Which devices have a stream open on which pane, for the person to see.
import type { DeviceId, PaneId } from '@shared/ids';
import type { Signal, Unsubscribe } from '@shared/signal';
import type { Pane } from '../workspace/panes/pane';
import type { Access } from './access';
import type { Caller } from './credentials';

export class Watchers {
  readonly #streams = new Set<{ device: DeviceId; pane: PaneId }>();

  constructor(
    private readonly access: Access,
    private readonly changed: Signal,
  ) {}

  /** Counts the caller, if it is a device, as watching until the function that this gives is called. */
  add(caller: Caller, pane: PaneId | undefined): Unsubscribe {
    if (caller.kind !== 'device' || pane === undefined) return () => undefined;
    const stream = { device: caller.id, pane };
    const watching = (): boolean => this.#on(pane).includes(caller.id);
    const before = watching();
    this.#streams.add(stream);
    if (!before) this.changed.emit();
    return () => {
      if (this.#streams.delete(stream) && !watching()) this.changed.emit();
    };
  }

  /** In the order that they came. A stream may outlast its right to a pane, and then carries nothing of it. */
  of(pane: Pane): DeviceId[] {
    return this.#on(pane.id).filter((id) => {
      const caller: Caller = { kind: 'device', id };
      return this.access.grantOf(caller) !== undefined && this.access.sees(caller, pane);
    });
  }

  #on(pane: PaneId): DeviceId[] {
    return [...new Set([...this.#streams].filter((its) => its.pane === pane).map(({ device }) => device))];
  }
}
