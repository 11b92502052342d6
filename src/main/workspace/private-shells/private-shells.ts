// Starts private shells, which only the person reaches, and ends them with their panes. They are in no pane's
// record, so nothing that finds a pane's shells, for an agent, a device or the history, can find these.
import { randomUUID } from 'node:crypto';
import type { RunningProcess } from '@shared/api/lifecycle';
import { RequestError } from '@shared/errors';
import { type PaneId, ShellId } from '@shared/ids';
import { DEFAULT_PANE_SIZE, type Size } from '@shared/size';
import type { System } from '@system/system';
import { SpawnError } from '../../terminal/pty/request';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { PrivateShellRequest, RemotePlace } from '../../terminal/shells/sources';
import { type Pane, remotePlaceOf } from '../panes/pane';
import type { Panes } from '../panes/panes';
import { wouldBeMissed } from '../panes/running';

export const PRIVATE_LIMITS = {
  /** Each may hold 8 MiB of output in memory. */
  shells: 64,
  /** Longer than a busy page or a poor network goes without reading. */
  stallMs: 10_000,
  /** Time to come back after a network break. */
  unwatchedMs: 300_000,
};

export interface PrivateShellsOptions {
  system: System;
  shells: Shells;
  panes: Panes;
  limits?: typeof PRIVATE_LIMITS;
}

export interface PrivateShellOptions {
  /** It starts in this pane's folder and ends with it. With none, it starts at home. */
  pane?: Pane | undefined;
  /** A program and its arguments, in place of the person's login shell. */
  argv?: readonly string[];
  size?: Size;
  /** Where it runs, unless that is this machine or its terminal pane's connection. */
  remote?: RemotePlace | undefined;
}

interface Entry {
  shell: Shell;
  pane: PaneId | undefined;
  marker: string;
  /** Ends the process and all that it started. A second call gives the same promise. */
  end(): Promise<void>;
}

export class PrivateShells {
  readonly #open = new Map<ShellId, Entry>();
  readonly #closing = new WeakMap<Shell, Promise<void>>();
  #stopped = false;

  constructor(private readonly options: PrivateShellsOptions) {
    options.panes.closed.on(({ id }) => {
      for (const { shell, pane } of this.#open.values()) if (pane === id) void this.close(shell);
    });
  }

  /** A shell that has exited is still found, and its output can be read, until it is closed. */
  find(id: ShellId): Shell | undefined {
    return this.#open.get(id)?.shell;
  }

  paneOf(shell: Shell): Pane | undefined {
    const pane = this.#open.get(shell.id)?.pane;
    return pane && this.options.panes.find(pane);
  }

  open({ pane, argv, size = DEFAULT_PANE_SIZE, remote: named }: PrivateShellOptions = {}): Shell {
    const { system, shells, panes, limits = PRIVATE_LIMITS } = this.options;
    if (this.#stopped) throw new RequestError(409, 'Tandem is quitting.');
    this.#makeRoom(limits.shells);
    const id = ShellId.parse(randomUUID());
    const cwd = pane ? panes.directoryOf(pane) : system.home;
    const ofPane = pane?.record.view === 'term' ? remotePlaceOf(pane.record) : undefined;
    const remote = named ?? (ofPane && { ...ofPane, remembered: true });
    const tree = shells.processTrees.adoptPrivate(pane?.id, () => this.find(id)?.pid, remote?.connection);
    try {
      const request: PrivateShellRequest = { id, pane: pane?.id, program: argv ?? 'own', cwd, remote, size };
      const shell: Shell = shells.startPrivate(request, tree.marker, {
        stallMs: limits.stallMs,
        unwatchedMs: limits.unwatchedMs,
        // With no pane it would have no panel to be found in again, and nothing else to end it.
        busy: async () => pane !== undefined && shell.running && (await this.runningIn([id])).length > 0,
        abandoned: () => void this.close(shell),
      });
      shell.exited.on(() => void tree.end());
      this.#open.set(id, { shell, pane: pane?.id, ...tree });
      return shell;
    } catch (error) {
      void tree.end();
      throw error instanceof SpawnError ? new RequestError(500, error.message) : error;
    }
  }

  /** Resolves when all that the shell started has gone too. */
  async close(shell: Shell): Promise<void> {
    const entry = this.#open.get(shell.id);
    if (entry) {
      // First, because its processes are found by its pid, which it has only while it runs.
      this.#closing.set(shell, entry.end());
      this.#open.delete(shell.id);
      shell.dispose();
    }
    await this.#closing.get(shell);
  }

  /** What closing these would end. */
  async runningIn(ids: readonly ShellId[]): Promise<RunningProcess[]> {
    const lists = [...new Set(ids)]
      .flatMap((id) => this.#open.get(id) ?? [])
      .map(async ({ marker, pane, shell: { remote } }) =>
        (await this.options.shells.processTrees.startedUnder(marker))
          .filter(wouldBeMissed)
          .map(({ pid, name, command }) => ({
            block_id: pane ?? null,
            pid,
            name,
            command,
            detached: false,
            ...(remote && { connection: remote.name }),
          })),
      );
    return (await Promise.all(lists)).flat();
  }

  /** What runs in the private shells that have no pane. The others' processes are listed with their panes'. */
  runningOutsidePanes(): Promise<RunningProcess[]> {
    const paneless = [...this.#open.values()].filter(
      ({ pane, shell }) => shell.running && !pane && !shell.remote,
    );
    return this.runningIn(paneless.map(({ shell }) => shell.id));
  }

  /** Ends them all, and starts no more. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#open.values()].map(({ shell }) => this.close(shell)));
  }

  #makeRoom(limit: number): void {
    if (this.#open.size < limit) return;
    const exited = [...this.#open.values()].find(({ shell }) => !shell.running);
    if (!exited) throw new RequestError(429, `${limit} private shells are open already. Close one first.`);
    void this.close(exited.shell);
  }
}
