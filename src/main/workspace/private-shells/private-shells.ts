// Starts private shells, and ends them with their panes. They are in no pane's record, so nothing that finds a pane's
// shells, for an agent, a device or the history, can find these.
import { randomUUID } from 'node:crypto';
import type { RunningProcess } from '@shared/api/lifecycle';
import { RequestError } from '@shared/errors';
import { ShellId } from '@shared/ids';
import { DEFAULT_PANE_SIZE, type Size } from '@shared/size';
import { MARKER_VARIABLE } from '@system/processes/marker';
import type { Reaper } from '@system/processes/reaper';
import { programName } from '@system/programs';
import type { System } from '@system/system';
import type { Connections } from '../../machines/connections/connections';
import { type RemotePlace, remoteShell } from '../../machines/connections/remote-shell';
import { RemoteTransport } from '../../machines/connections/remote-transport';
import type { SettingsFile } from '../../storage/settings/settings-file';
import { SpawnError, spawnPty } from '../../terminal/pty/spawn';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Shells } from '../../terminal/shells/shells';
import type { Transport, TransportEvents } from '../../terminal/transport';
import { type Pane, remotePlaceOf } from '../panes/pane';
import type { Panes } from '../panes/panes';
import { wouldBeMissed } from '../panes/running';
import { PrivateShell } from './private-shell';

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
  shellSetup: ShellSetup;
  connections: Connections;
  shells: Shells;
  reaper: Reaper;
  panes: Panes;
  settings: SettingsFile;
  limits?: typeof PRIVATE_LIMITS;
}

export interface PrivateShellRequest {
  /** It starts in this pane's folder and ends with it. With none, it starts at home. */
  pane?: Pane | undefined;
  /** A program and its arguments, in place of the person's login shell. */
  argv?: readonly string[];
  size?: Size;
  /** Where it runs, unless that is this machine or its terminal pane's connection. */
  remote?: RemotePlace | undefined;
}

export class PrivateShells {
  readonly #options: PrivateShellsOptions;
  readonly #open = new Map<ShellId, PrivateShell>();
  #stopped = false;

  constructor(options: PrivateShellsOptions) {
    this.#options = options;
    const { panes, shells, settings } = options;
    panes.closed.on(({ id }) => {
      for (const shell of this.#open.values()) if (shell.pane === id) void shell.close();
    });
    shells.recoloured.on(() => this.#open.forEach(({ screen }) => screen.appearanceChanged()));
    settings.changed.on(() =>
      this.#open.forEach(({ screen }) => screen.setScrollback(settings.values['terminal.scrollback'])),
    );
  }

  find(id: ShellId): PrivateShell | undefined {
    return this.#open.get(id);
  }

  open({ pane, argv, size = DEFAULT_PANE_SIZE, remote: named }: PrivateShellRequest = {}): PrivateShell {
    const {
      system,
      shellSetup,
      connections,
      shells,
      panes,
      settings,
      limits = PRIVATE_LIMITS,
    } = this.#options;
    if (this.#stopped) throw new RequestError(409, 'Tandem is quitting.');
    this.#makeRoom(limits.shells);
    const cwd = pane ? panes.directoryOf(pane) : system.home;
    const { file, args, env } = shellSetup.preparePrivate(argv);
    const id = ShellId.parse(randomUUID());
    const its = pane?.record.view === 'term' ? remotePlaceOf(pane.record) : undefined;
    const place = named ?? (its && { ...its, remembered: true });
    const remote = place?.connection;
    const tree = shells.processTrees.adoptPrivate(pane?.id, () => this.find(id)?.pid, remote);
    const { marker } = tree;
    const connect = (events: TransportEvents): Transport => {
      if (!place)
        return spawnPty(
          system,
          { file, args, cwd, size, env: { ...env, [MARKER_VARIABLE]: marker } },
          events,
        );
      const { script } = remoteShell(place, { program: argv ?? 'own', marker, hooks: false });
      return new RemoteTransport(
        { system, hold: connections.hold(place.connection, pane?.id), script, size },
        events,
      );
    };
    try {
      const shell = new PrivateShell({
        id,
        pane: pane?.id,
        marker,
        program: remote ? 'sh' : programName(file),
        remote,
        cwd: place ? (place.cwd ?? '~') : cwd,
        size,
        scrollback: settings.values['terminal.scrollback'],
        stallMs: limits.stallMs,
        unwatchedMs: limits.unwatchedMs,
        // With no pane it would have no panel to be found in again, and nothing else to end it.
        busy: async () => pane !== undefined && (await this.runningIn([id])).length > 0,
        appearance: () => shells.appearance,
        connect,
        reap: () => tree.end(),
      });
      this.#open.set(id, shell);
      shell.gone.on(() => this.#open.delete(id));
      return shell;
    } catch (error) {
      void tree.end();
      throw error instanceof SpawnError ? new RequestError(500, error.message) : error;
    }
  }

  /** What closing these would end. */
  async runningIn(ids: readonly ShellId[]): Promise<RunningProcess[]> {
    const lists = [...new Set(ids)]
      .flatMap((id) => this.find(id) ?? [])
      .map(async ({ marker, pane, remote }) =>
        (await this.#options.shells.processTrees.startedUnder(marker))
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

  /** What runs in those that have no pane. The others' processes are listed with their panes'. */
  async runningOutsidePanes(): Promise<RunningProcess[]> {
    const owners = [...this.#open.values()]
      .filter(({ pane, running, remote }) => running && !pane && !remote)
      .map(({ marker, pid }) => ({ marker, pid }));
    return (await this.#options.reaper.list(owners))
      .filter(wouldBeMissed)
      .map(({ pid, name, command }) => ({ block_id: null, pid, name, command, detached: false }));
  }

  /** Ends them all, and starts no more. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#open.values()].map((shell) => shell.close()));
  }

  #makeRoom(limit: number): void {
    if (this.#open.size < limit) return;
    const exited = [...this.#open.values()].find(({ running }) => !running);
    if (!exited) throw new RequestError(429, `${limit} private shells are open already. Close one first.`);
    void exited.close();
  }
}
