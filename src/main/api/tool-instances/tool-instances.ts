// Tool instances: named connections that have a terminal in the browser. Each may be handed to one device.
import { randomUUID } from 'node:crypto';
import type { ParsedInput } from '@shared/api';
import type { ToolInstance } from '@shared/api/tool-instances';
import { LOCAL, parseConnection } from '@shared/connection';
import { RequestError } from '@shared/errors';
import type { DeviceId } from '@shared/ids';
import type { Access } from '../../access/access';
import type { Caller } from '../../access/credentials';
import type { Devices } from '../../access/devices/devices';
import { ObservedMap } from '../../access/observed-map';
import type { Rights } from '../../access/rights';
import type { Common } from '../../storage/common';
import type { ToolInstanceStore } from '../../storage/database/tool-instance-store';
import { Passes } from './passes';

export interface ToolInstancesOptions extends Common<'dataFolder' | 'changed'> {
  store: ToolInstanceStore;
  rights: Rights;
  access: Access;
  devices: Devices;
}

/** More than fit in a list that anyone reads. */
export const MAX_TOOL_INSTANCES = 200;

export class ToolInstances {
  readonly passes: Passes;
  readonly #instances: ObservedMap<string, ToolInstance>;

  constructor(private readonly options: ToolInstancesOptions) {
    this.passes = new Passes(options.dataFolder);
    this.#instances = new ObservedMap(options.store.all().map((instance) => [instance.id, instance]));
    options.rights.follow(this.#instances.changed);
    this.#instances.changed.on(() => options.changed.emit());
  }

  /** An instance whose device has been revoked is the owner's alone. */
  get all(): ToolInstance[] {
    const { devices } = this.options;
    return this.#instances.values.map((instance) =>
      instance.device_id && !devices.find(instance.device_id) ? { ...instance, device_id: null } : instance,
    );
  }

  /** Throws unless the caller is the owner or a device. */
  of(caller: Caller): ToolInstance[] {
    const { access } = this.options;
    const refusal = access.refusal(caller, ['view']);
    if (refusal) throw refusal;
    const owns = access.grantOf(caller) === 'owner';
    return this.all.filter(({ device_id }) => owns || (caller.kind === 'device' && device_id === caller.id));
  }

  get(caller: Caller, id: string): ToolInstance {
    const instance = this.of(caller).find((one) => one.id === id);
    if (instance) return instance;
    this.#known(id);
    throw new RequestError(403, 'That tool instance has not been handed to this device.');
  }

  /** The connection is not tried, since its container may not be running yet. */
  add({ name, connection, device_id }: ParsedInput<'toolInstances.create'>): ToolInstance {
    const where = parseConnection(connection)?.name ?? LOCAL;
    if (this.#instances.values.length >= MAX_TOOL_INSTANCES)
      throw new RequestError(
        409,
        `There are already ${MAX_TOOL_INSTANCES} tool instances; remove one first.`,
      );
    return this.#save({ id: randomUUID(), name, connection: where, device_id: this.#device(device_id) });
  }

  update({ id, name, device_id }: ParsedInput<'toolInstances.update'>): ToolInstance {
    const known = this.#known(id);
    return this.#save({
      ...known,
      name: name ?? known.name,
      device_id: device_id === undefined ? known.device_id : this.#device(device_id || undefined),
    });
  }

  /** A device that pairs again keeps what it was handed. */
  handOver(from: DeviceId, to: DeviceId): void {
    for (const instance of this.all)
      if (instance.device_id === from) this.#save({ ...instance, device_id: to });
  }

  remove(id: string): void {
    this.#instances.delete(this.#known(id).id);
    this.options.store.delete(id);
  }

  #known(id: string): ToolInstance {
    const instance = this.all.find((one) => one.id === id);
    if (!instance) throw new RequestError(404, `There is no tool instance ${id}.`);
    return instance;
  }

  #device(id: DeviceId | undefined): DeviceId | null {
    if (id && !this.options.devices.find(id))
      throw new RequestError(400, `device_id: there is no device ${id}.`);
    return id ?? null;
  }

  #save(instance: ToolInstance): ToolInstance {
    this.#instances.set(instance.id, instance);
    this.options.store.save(instance);
    return instance;
  }
}
