// Paired devices. Their tokens are kept only as hashes.
import { randomUUID } from 'node:crypto';
import type { DeviceSummary, Grant } from '@shared/api/devices';
import { RequestError } from '@shared/errors';
import { DeviceId } from '@shared/ids';
import { MAX_DEVICES } from '@shared/limits';
import type { Signal, Unsubscribe } from '@shared/signal';
import type { DeviceRecord, DeviceStore } from '../../storage/database/device-store';
import { randomSecret, sha256 } from '../credentials';
import { ObservedMap } from '../observed-map';
import type { Rights } from '../rights';

/** "Last seen" is stored no more often than this, so a polling device causes few writes. */
const SEEN_PRECISION_MS = 60_000;

function summary({ token_sha256: _hash, remote: _remote, ...device }: DeviceRecord): DeviceSummary {
  return device;
}

export class Devices {
  readonly #devices: ObservedMap<DeviceId, DeviceRecord>;

  constructor(
    private readonly store: DeviceStore,
    rights: Rights,
    changed: Signal,
  ) {
    this.#devices = new ObservedMap(store.all().map((device) => [device.device_id, device]));
    rights.follow(this.#devices.changed);
    this.#devices.changed.on(() => changed.emit());
  }

  get all(): DeviceSummary[] {
    return this.#devices.values.map(summary);
  }

  /** Some device calls the remote listener, or may. */
  get anyRemote(): boolean {
    return this.#devices.values.some(({ remote }) => remote !== 0);
  }

  /** `wanted`, with a number after it if a device other than `replaced` has that name. */
  freeName(wanted: string, replaced: DeviceId | undefined): string {
    const taken = new Set(this.all.filter(({ device_id }) => device_id !== replaced).map(({ name }) => name));
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted} (${number})`;
    return name;
  }

  grantOf(id: DeviceId): Grant | undefined {
    return this.#devices.get(id)?.grant;
  }

  find(id: DeviceId): DeviceSummary | undefined {
    const device = this.#devices.get(id);
    return device && summary(device);
  }

  requireRoom(): void {
    if (this.#devices.values.length >= MAX_DEVICES) {
      throw new RequestError(409, `There are already ${MAX_DEVICES} devices; revoke one first.`);
    }
  }

  add(name: string, grant: Grant, remote = true): { token: string; device_id: DeviceId } {
    const token = randomSecret();
    const id = DeviceId.parse(randomUUID());
    this.#save({
      device_id: id,
      name,
      grant,
      token_sha256: sha256(token),
      remote: remote ? 1 : 0,
      paired_ms: Date.now(),
      seen_ms: Date.now(),
    });
    return { token, device_id: id };
  }

  /** `remote` says that the token came to the remote listener. */
  authenticate(token: string, remote: boolean): DeviceId | undefined {
    const hash = sha256(token);
    const device = this.#devices.values.find((candidate) => candidate.token_sha256 === hash);
    if (!device) return undefined;
    // A browser keeps its token for one origin, so a device's first call tells which listener it uses.
    const needs = remote ? 1 : (device.remote ?? 0);
    if (needs === device.remote) this.#noteSeen(device);
    else this.#save({ ...device, remote: needs, seen_ms: Date.now() });
    return device.device_id;
  }

  /** A device that only watches makes no calls, and would seem to have left. */
  keepSeen(watching: () => DeviceId[]): Unsubscribe {
    const timer = setInterval(() => {
      for (const id of watching()) this.#noteSeen(this.#devices.get(id));
    }, SEEN_PRECISION_MS / 2).unref();
    return () => clearInterval(timer);
  }

  setGrant(id: DeviceId, grant: Grant): DeviceSummary {
    const device = { ...this.#get(id), grant };
    this.#save(device);
    return summary(device);
  }

  revoke(id: DeviceId): void {
    this.#devices.delete(this.#get(id).device_id);
    this.store.delete(id);
  }

  #get(id: DeviceId): DeviceRecord {
    const device = this.#devices.get(id);
    if (!device) throw new RequestError(404, `There is no device ${id}.`);
    return device;
  }

  #noteSeen(device: DeviceRecord | undefined): void {
    if (device && Date.now() - device.seen_ms > SEEN_PRECISION_MS)
      this.#save({ ...device, seen_ms: Date.now() });
  }

  #save(device: DeviceRecord): void {
    this.#devices.set(device.device_id, device);
    this.store.save(device);
  }
}
