// The other Tandems that the person has added.
import { randomUUID } from 'node:crypto';
import { parseConnection } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { MachineId } from '@shared/ids';
import { MAX_MACHINES } from '@shared/limits';
import { Signal } from '@shared/signal';
import { nextSignal } from '@system/next-signal';
import type { MachineRecord } from '../../storage/database/machine-store';
import { Machine, type MachineOptions } from './machine';

export class Machines {
  readonly all: Machine[] = [];
  readonly added = new Signal<Machine>();
  readonly removed = new Signal<Machine>();

  constructor(private readonly options: Omit<MachineOptions, 'twinOf'> & { changed: Signal }) {}

  /** Connects to the stored ones, in the background. */
  start(): void {
    for (const record of this.options.store.machines.all()) void this.#open(record).link.run();
  }

  stop(): void {
    for (const machine of this.all) machine.stop();
  }

  get(id: MachineId): Machine {
    const machine = this.all.find((each) => each.id === id);
    if (!machine) throw new RequestError(404, `There is no machine ${id}.`);
    return machine;
  }

  /** Resolves once it is connected or has a question. A new one that fails before that is not kept. */
  async add(connection: string, home: string | null): Promise<Machine> {
    const remote = parseConnection(connection);
    if (remote?.kind !== 'ssh')
      throw new RequestError(
        400,
        'connection: name an SSH host, as [user@]host[:port] or an alias from your SSH config.',
      );
    const known = this.all.find(({ record }) => record.connection === remote.name && record.home === home);
    if (!known && this.all.length >= MAX_MACHINES)
      throw new RequestError(409, `There are already ${MAX_MACHINES} machines; remove one first.`);
    if (known?.connected || known?.summary.state === 'connecting') return known;
    const id = MachineId.parse(randomUUID());
    const machine = known ?? this.#open({ id, connection: remote.name, home, device_id: null, token: null });
    this.options.store.machines.save(machine.record);
    machine.connect();
    const settled = nextSignal([machine.changed], Infinity);
    if (!known) void machine.link.run();
    await settled;
    const { problem } = machine.summary;
    if (problem === null) return machine;
    if (!known) await this.remove(machine);
    throw new RequestError(409, problem);
  }

  /** Gives a sentence if the sign-in there could not be revoked. */
  async remove(machine: Machine): Promise<string | undefined> {
    const { device_id: id } = machine.record;
    if (!this.all.includes(machine)) return undefined;
    this.all.splice(this.all.indexOf(machine), 1);
    this.options.store.machines.delete(machine.id);
    this.removed.emit(machine);
    this.options.changed.emit();
    machine.stop();
    return (await machine.signOut())
      ? undefined
      : `${machine.name} could not be reached, so it still lists this machine's sign-in, whose token is now deleted here. To revoke it, run \`tandem devices revoke ${id}\` there.`;
  }

  #open(record: MachineRecord): Machine {
    const remote = parseConnection(record.connection);
    if (!remote) throw new Error(`${record.connection} is not a connection.`);
    const machine = new Machine(record, remote, {
      ...this.options,
      twinOf: (own, run) => this.all.find((other) => other !== own && other.run === run)?.name,
    });
    machine.changed.on(() => this.options.changed.emit());
    this.all.push(machine);
    this.added.emit(machine);
    return machine;
  }
}
