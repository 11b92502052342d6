// Chooses the transport that a shell runs on: a PTY here, a terminal at the other end of a connection, or tmux.
import type { PaneId, ShellId } from '@shared/ids';
import type { Appearance } from '@shared/terminal/appearance';
import { MARKER_VARIABLE } from '@system/processes/marker';
import { programName } from '@system/programs';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { Common } from '../storage/common';
import { checkRequest, type PtyRequest } from '../terminal/pty/request';
import { spawnPty } from '../terminal/pty/spawn';
import type { ShellSetup } from '../terminal/setup/shell-setup';
import type {
  PrivateShellRequest,
  RemotePlace,
  ShellPart,
  ShellRequest,
  ShellSource,
  ShellSources,
  ShellStart,
} from '../terminal/shells/sources';
import type { Connections } from './connections/connections';
import { remoteShell } from './connections/remote-shell';
import type { Durables } from './durable/durables';
import { localScript } from './durable/keeper';
import { newLook } from './look';

export interface TransportsOptions extends Common<'system' | 'settings'> {
  shellSetup: ShellSetup;
  connections: Connections;
  durables: Durables;
  worktreeRecords: WorktreeRecords;
}

type Source = Omit<ShellSource, 'look'>;

const drawerOf = ({ id, program }: ShellRequest): ShellId | undefined =>
  program === 'shared' ? id : undefined;

export class Transports implements ShellSources {
  constructor(private readonly options: TransportsOptions) {}

  create(request: ShellRequest, start: ShellStart): ShellSource {
    const { remote } = request;
    return this.#withLook(remote ? this.#elsewhere(request, remote, start) : this.#here(request, start));
  }

  createPrivate(
    { pane, program, cwd, size, remote: place }: PrivateShellRequest,
    marker: string,
  ): ShellSource {
    const { shellSetup, connections } = this.options;
    if (!place) {
      const launch = shellSetup.preparePrivate(program === 'own' ? undefined : program);
      const env = { ...launch.env, ...this.options.worktreeRecords.variablesIn(cwd) };
      return this.#withLook(this.#onPty({ ...launch, env, cwd, size }, marker));
    }
    const remote = place.connection;
    const { script } = remoteShell(place, { program, marker, hooks: false });
    return this.#withLook({
      program: 'sh',
      integration: undefined,
      guards: [],
      size,
      remote,
      marker,
      connect: (events) => connections.hold(remote, pane).openTerminal(script, size, events),
    });
  }

  resume(pane: PaneId, part: ShellPart, appearance: Appearance): ShellSource | undefined {
    const source = this.options.durables.find(pane, part, appearance);
    return source && this.#withLook(source);
  }

  #here(request: ShellRequest, { marker, attempt, appearance }: ShellStart): Source {
    const { pane, program, guarded, cwd, size, durable = false } = request;
    const { system, shellSetup, durables } = this.options;
    const trial = attempt && { attempt, durable };
    const { file, args, env, integration, guards } = shellSetup.prepare(pane, program, guarded, trial);
    const pty = {
      file,
      args,
      cwd,
      size,
      env: { ...env, ...this.options.worktreeRecords.variablesIn(cwd), ...request.env },
    };
    if (!durable) return { ...this.#onPty(pty, marker), integration, guards };
    checkRequest(system, pty);
    return durables.start({
      pane,
      remote: undefined,
      marker,
      appearance,
      known: { program: programName(file), integration, guards, size, drawer: drawerOf(request) },
      script: localScript(pty),
      env: { ...pty.env, TANDEM_DURABLE: '1' },
    });
  }

  /** The guards are files on this machine, so a shell on another has none. */
  #elsewhere(request: ShellRequest, place: RemotePlace, { marker, attempt, appearance }: ShellStart): Source {
    const { pane, program, size, durable } = request;
    const { connections, durables, shellSetup } = this.options;
    const remote = place.connection;
    const agent = attempt && { attempt, named: shellSetup.namedForAgents };
    const hooks = agent !== undefined || this.options.settings()['shell.integration'];
    const { script, integration } = remoteShell(place, { program, marker, hooks, agent });
    const name = typeof program === 'string' ? remote.kind : programName(program[0] ?? '');
    const known = { program: name, integration, guards: [], size };
    const drawer = drawerOf(request);
    if (durable)
      return durables.start({ pane, remote, marker, appearance, known: { ...known, drawer }, script });
    const hold = request.hold ?? connections.hold(remote, pane);
    return { ...known, remote, marker, connect: (events) => hold.openTerminal(script, size, events) };
  }

  #onPty(request: PtyRequest, marker: string): Source {
    const marked = { ...request, env: { ...request.env, [MARKER_VARIABLE]: marker } };
    return {
      program: programName(request.file),
      integration: undefined,
      guards: [],
      size: request.size,
      remote: undefined,
      marker,
      connect: (events) => spawnPty(this.options.system, marked, events),
    };
  }

  #withLook(source: Source): ShellSource {
    return { ...source, look: newLook(this.options.system, this.options.connections, source.remote) };
  }
}
