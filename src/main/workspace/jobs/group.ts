// A process group that Tandem did not start, or whose leader has gone. Its number may be given to another once it
// is empty, so it is recognised afresh before every signal.
import { setTimeout as delay } from 'node:timers/promises';
import { unless } from '@system/errors';
import { identity, type ProcessInfo } from '@system/processes/process-info';
import { isRunning, listProcesses } from '@system/processes/table';
import type { System } from '@system/system';

/** Time to save state and remove sockets, as when a pane closes. */
const GRACE_MS = 2000;
const POLL_MS = 20;

/** False if no member could be reached. */
export function signalGroup(id: number, signal: NodeJS.Signals | 0): boolean {
  // 0 and 1 would address Tandem's own group, and every process.
  return id > 1 && (unless(['ESRCH', 'EPERM'], () => process.kill(-id, signal)) ?? false);
}

export class Group {
  #members: readonly ProcessInfo[];
  #gone = false;

  constructor(
    private readonly system: System,
    readonly id: number,
    private readonly marker: string,
    members: readonly ProcessInfo[],
  ) {
    this.#members = members;
  }

  /** Reads the process table only when all the members that it knew have gone. */
  async alive(): Promise<boolean> {
    return this.#members.some((info) => isRunning(this.system, info)) || this.#recognise();
  }

  async signal(signal: NodeJS.Signals): Promise<boolean> {
    return (await this.#recognise()) && signalGroup(this.id, signal);
  }

  async end(): Promise<void> {
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (!(await this.signal(signal))) return;
      // A paused process acts on a signal only once it runs again.
      signalGroup(this.id, 'SIGCONT');
      const deadline = performance.now() + GRACE_MS;
      while (performance.now() < deadline && (await this.alive())) await delay(POLL_MS);
    }
  }

  async #recognise(): Promise<boolean> {
    const table = !this.#gone && signalGroup(this.id, 0) ? await listProcesses(this.system) : [];
    const members = table.filter(({ group }) => group === this.id);
    const known = new Set(this.#members.map(identity));
    const newLeader = members.some((info) => info.pid === this.id && !known.has(identity(info)));
    // macOS may hide every member's marker. With no member known, the group's own leader has only just gone.
    const familiar = members.some(
      (info) => known.has(identity(info)) || info.marker === this.marker || (info.hidden && known.size === 0),
    );
    this.#gone ||= newLeader || !familiar;
    this.#members = this.#gone ? [] : members;
    return !this.#gone;
  }
}
