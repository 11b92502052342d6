// Starts shells: on a PTY here, at the other end of a connection, or in tmux.
import { RequestError } from '@shared/errors';
import { ownShellId, type PaneId, type ShellId } from '@shared/ids';
import type { Settings } from '@shared/settings/schema';
import { Signal } from '@shared/signal';
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import { DEFAULT_APPEARANCE } from '@shared/themes';
import { MARKER_VARIABLE } from '@system/processes/marker';
import { programName } from '@system/programs';
import type { System } from '@system/system';
import type { Connections, Hold } from '../../machines/connections/connections';
import { type RemotePlace, remoteShell } from '../../machines/connections/remote-shell';
import { RemoteTransport } from '../../machines/connections/remote-transport';
import type { Durables, Kept } from '../../machines/durable/durables';
import { localScript } from '../../machines/durable/keeper';
import type { Store } from '../../storage/database/store';
import type { Attempt } from '../hooks/start-script';
import { storedPast } from '../output/checkpoint';
import { checkRequest } from '../pty/request';
import { SpawnError, spawnPty } from '../pty/spawn';
import type { ShellSetup, Program } from '../setup/shell-setup';
import { newLook } from './looking';
import type { ProcessTrees } from './process-trees';
import { Shell } from './shell';
import { ensurePrompt } from './stand-in';

export interface ShellRequest {
  id: ShellId;
  pane: PaneId;
  program: Program;
  /** An agent can write to it, so it gets the guards. */
  guarded: boolean;
  /** On this machine, even when the shell is not. */
  cwd: string;
  remote?: RemotePlace | undefined;
  /** That connection, if it is being made already. The shell takes it over. */
  hold?: Hold | undefined;
  /** It lives in tmux, and can outlive the app. */
  durable?: boolean;
  size: Size;
  /** Extra variables for the process. */
  env?: Record<string, string>;
}

export interface ShellsOptions {
  system: System;
  store: Store;
  shellSetup: ShellSetup;
  connections: Connections;
  durables: Durables;
  processTrees: ProcessTrees;
  settings(): Settings;
  changed: Signal;
}

type Source = Omit<Kept, 'follow'> & Partial<Kept>;

export class Shells {
  /** Any shell, before it has printed anything. */
  readonly opened = new Signal<{ pane: PaneId; shell: Shell }>();
  /** The background is different, which programs may have asked to be told. */
  readonly recoloured = new Signal();
  readonly processTrees: ProcessTrees;
  #appearance: Appearance = DEFAULT_APPEARANCE;
  readonly #options: ShellsOptions;
  /** It starts from the time, so that a page which outlasts a restart never takes a new process for an old one. */
  #generation = Date.now();

  constructor(options: ShellsOptions) {
    this.#options = options;
    this.processTrees = options.processTrees;
  }

  start(request: ShellRequest): Shell {
    const { id, pane, program, cwd, remote } = request;
    const marker = this.processTrees.newMarker(remote?.connection);
    try {
      const attempt = request.guarded && typeof program === 'string' ? 'usual' : undefined;
      const shell = this.#open(
        id,
        pane,
        remote ? (remote.cwd ?? '~') : cwd,
        this.#source(request, marker, attempt),
      );
      // Windows has no sh to start a stand-in with.
      if (attempt && (remote || this.#options.system.os !== 'windows')) {
        ensurePrompt(shell, this.#options.shellSetup.namedForAgents, (next) => {
          const source = this.#source({ ...request, hold: undefined, size: shell.output.size }, marker, next);
          shell.replaceProcess({ ...source.known, connect: (events) => source.connect(events) });
          source.follow?.(shell);
        });
      }
      return shell;
    } catch (error) {
      this.processTrees.forget(marker);
      if (!(error instanceof SpawnError)) throw error;
      // One with a cause is the system's refusal, which no other command would escape.
      const commandAtFault =
        typeof program !== 'string' && !error.cause && this.#options.system.canEnter(cwd);
      throw commandAtFault
        ? new RequestError(400, `command: ${error.message}`)
        : new RequestError(500, error.message);
    }
  }

  /** Takes up the durable shell that an earlier run left in this pane, if there is one. */
  resume(pane: PaneId, cwd: string): Shell | undefined {
    const kept = this.#options.durables.find(pane);
    if (!kept) return undefined;
    const { size } = kept.known;
    const shell = this.#open(ownShellId(pane), pane, cwd, kept);
    shell.output.resume(storedPast(shell.id, this.#options.store.logs, size));
    shell.output.screen.resize(size);
    if (kept.known.progress) shell.commands.resume(kept.known.progress);
    return shell;
  }

  get appearance(): Appearance {
    return this.#appearance;
  }

  /** What the screens tell programs that ask. Views keep it up to date. */
  setAppearance(changes: Partial<Appearance>): void {
    const { background } = this.#appearance;
    this.#appearance = { ...this.#appearance, ...changes };
    if (background === this.#appearance.background) return;
    for (const shell of this.processTrees.shells) {
      shell.output.screen.appearanceChanged();
      shell.durability?.recolour();
    }
    this.recoloured.emit();
  }

  applySettings(): void {
    const lines = this.#options.settings()['terminal.scrollback'];
    for (const shell of this.processTrees.shells) shell.output.screen.setScrollback(lines);
  }

  #source(request: ShellRequest, marker: string, attempt: Attempt | undefined): Source {
    return request.remote
      ? this.#elsewhere(request, request.remote, marker, attempt)
      : this.#here(request, marker, attempt);
  }

  #here(request: ShellRequest, marker: string, attempt: Attempt | undefined): Source {
    const { pane, program, guarded, cwd, size, durable = false, env: extra } = request;
    const { system, shellSetup, durables } = this.#options;
    const { file, args, env, integration, guards } = shellSetup.prepare(
      pane,
      program,
      guarded,
      attempt && { attempt, durable },
    );
    const where = {
      remote: undefined,
      marker,
      known: { program: programName(file), integration, guards, size },
    };
    const local = { file, args, cwd, size, env: { ...env, ...extra } };
    if (!durable) {
      const marked = { ...local, env: { ...local.env, [MARKER_VARIABLE]: marker } };
      return { ...where, connect: (events) => spawnPty(system, marked, events) };
    }
    checkRequest(system, local);
    return durables.start({
      ...where,
      pane,
      script: localScript(local),
      env: { ...local.env, TANDEM_DURABLE: '1' },
    });
  }

  /** The guards are files on this machine, so it has none. */
  #elsewhere(
    request: ShellRequest,
    place: RemotePlace,
    marker: string,
    attempt: Attempt | undefined,
  ): Source {
    const { pane, program, size, durable } = request;
    const { system, connections, durables, shellSetup } = this.#options;
    const remote = place.connection;
    const agent = attempt && { attempt, named: shellSetup.namedForAgents };
    const hooks = agent !== undefined || this.#options.settings()['shell.integration'];
    const concealable = durable || system.os !== 'windows';
    const { script, integration } = remoteShell(place, { program, marker, hooks, concealable, agent });
    const name = typeof program === 'string' ? remote.kind : programName(program[0] ?? '');
    const where = { remote, marker, known: { program: name, integration, guards: [], size } };
    if (durable) return durables.start({ ...where, pane, script });
    const hold = request.hold ?? connections.hold(remote, pane);
    return { ...where, connect: (events) => new RemoteTransport({ system, hold, script, size }, events) };
  }

  #open(id: ShellId, pane: PaneId, cwd: string, source: Source): Shell {
    const { store, changed } = this.#options;
    const { program, integration, guards, size } = source.known;
    const shell = new Shell({
      id,
      generation: ++this.#generation,
      program,
      remote: source.remote,
      integration,
      guards,
      cwd,
      size,
      scrollback: this.#options.settings()['terminal.scrollback'],
      store: store.logs,
      appearance: () => this.appearance,
      connect: (events) => source.connect(events),
      look: newLook(this.#options.system, this.#options.connections),
    });
    source.follow?.(shell);
    shell.changed.on(() => changed.emit());
    this.processTrees.adoptShell(source.marker, pane, shell);
    this.opened.emit({ pane, shell });
    return shell;
  }
}
