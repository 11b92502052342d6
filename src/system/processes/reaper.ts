// Ends what shells started, so that nothing is left running: politely at first, then by force.
import { setTimeout as delay } from 'node:timers/promises';
import type { System } from '../system';
import { type Owner, Ownership } from './ownership';
import { identity, type ProcessInfo } from './process-info';
import { isRunning, listProcesses, tiedToShells } from './table';

export interface Started {
  pid: number;
  group: number | undefined;
  name: string;
  command: string;
  marker: string;
  /** It would outlive a hang-up: it has another session, no terminal or a new parent, or ignores SIGHUP. */
  detached: boolean;
}

/** Time to save state and remove sockets, while closing a pane still feels prompt. */
const GRACE_MS = 2000;
/** Many servers take SIGHUP to mean "reload", so what is still there after this much of the grace gets SIGTERM. */
const HANGUP_MS = 500;
/** A killed process holds its ports until the kernel has taken it down; one stuck on a disk never goes. */
const KILL_WAIT_MS = 500;
/** Each round catches what the last one's victims forked. The limit is for something that keeps respawning. */
const KILL_ROUNDS = 5;
const POLL_MS = 10;

export class Reaper {
  constructor(
    private readonly system: System,
    private readonly spared: () => readonly string[],
  ) {}

  /** What the owners started, without spared programs or the shells themselves unless asked. */
  async list(owners: readonly Owner[], { withShells = false, withSpared = false } = {}): Promise<Started[]> {
    if (owners.length === 0) return [];
    const ownership = new Ownership({
      self: this.system.pid,
      owners,
      spared: withSpared ? [] : this.spared(),
    });
    return ownership
      .find(await listProcesses(this.system))
      .filter(({ isShell }) => withShells || !isShell)
      .map(({ info: { pid, group, name, command }, owner: { marker }, detached }) => ({
        pid,
        group,
        name,
        command,
        marker,
        detached,
      }));
  }

  /** Only Linux shows the marker of every process that has one. */
  get hidesMarkers(): boolean {
    return this.system.os !== 'linux';
  }

  /** On Windows each listing starts a PowerShell. */
  get listsSlowly(): boolean {
    return this.system.os === 'windows';
  }

  /** By marker, the identities of the owners' processes whose environments are hidden, oldest first. */
  async hidden(owners: readonly Owner[]): Promise<Map<string, string[]>> {
    const ownership = new Ownership({ self: this.system.pid, owners, spared: [] });
    const found = new Map(owners.map(({ marker }) => [marker, [] as string[]]));
    const owned = ownership.find(await listProcesses(this.system));
    for (const { info, owner } of owned.toSorted((a, b) => a.info.started - b.info.started))
      if (info.hidden) found.get(owner.marker)?.push(identity(info));
    return found;
  }

  /**
   * Ends the shells and what they started, except the `keep` pids and their descendants, and gives how many
   * processes that was. The caller may hang up on the shells as soon as it has the promise.
   */
  async end(owners: readonly Owner[], options: { keep?: readonly number[] } = {}): Promise<number> {
    if (owners.length === 0) return 0;
    const tied = tiedToShells(
      this.system,
      owners.flatMap(({ pid }) => pid || []),
    );
    const ownership = new Ownership({
      self: this.system.pid,
      owners,
      spared: this.spared(),
      tied,
      ...options,
    });
    const scan = async (): Promise<ProcessInfo[]> =>
      ownership.find(await listProcesses(this.system, { commands: false })).map(({ info }) => info);

    const found = await scan();
    if (found.length === 0) return 0;
    const asked = await this.askToEnd(found);
    const signalled = new Map(asked.map((info) => [identity(info), info]));
    for (let round = 0; round < KILL_ROUNDS; round++) {
      const killed = (await scan()).filter(({ pid }) => this.system.signal(pid, 'SIGKILL'));
      if (killed.length === 0) break;
      for (const info of killed) signalled.set(identity(info), info);
      await this.survivors(killed, KILL_WAIT_MS);
    }
    return [...signalled.values()].filter((info) => !isRunning(this.system, info)).length;
  }

  /** Gives those that could be signalled: a process under `sudo` cannot, and is not waited for. */
  private async askToEnd(processes: readonly ProcessInfo[]): Promise<ProcessInfo[]> {
    // Windows has no polite signal. Closing the console is its hang-up, and anything sent from here kills.
    if (this.system.os === 'windows') {
      const reachable = processes.filter(({ pid }) => this.system.signal(pid, 0));
      await this.survivors(reachable, HANGUP_MS);
      return reachable;
    }
    const asked = processes.filter(({ pid, ignoresHangup }) =>
      this.system.signal(pid, ignoresHangup ? 'SIGTERM' : 'SIGHUP'),
    );
    // A stopped job acts on a signal only once it runs again.
    for (const { pid } of asked) this.system.signal(pid, 'SIGCONT');
    const lingering = await this.survivors(asked, HANGUP_MS);
    // A second SIGTERM often means "skip the clean-up".
    for (const { pid, ignoresHangup } of lingering) if (!ignoresHangup) this.system.signal(pid, 'SIGTERM');
    await this.survivors(lingering, GRACE_MS - HANGUP_MS);
    return asked;
  }

  /** Waits until all are gone or the time is up, and gives those still running. */
  private async survivors(processes: readonly ProcessInfo[], timeoutMs: number): Promise<ProcessInfo[]> {
    const deadline = performance.now() + timeoutMs;
    let running = [...processes];
    for (;;) {
      running = running.filter((info) => isRunning(this.system, info));
      if (running.length === 0 || performance.now() >= deadline) return running;
      await delay(POLL_MS);
    }
  }
}
