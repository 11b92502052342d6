// Starts durable shells, finds them again after a restart, and sees that each is ended in the end.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { PaneView } from '@shared/api/panes';
import { canBeDurable, LOCAL, parseConnection, type Remote } from '@shared/connection';
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import type { Settings } from '@shared/settings/schema';
import type { Size } from '@shared/size';
import type { Guard } from '@shared/state';
import type { Appearance } from '@shared/terminal/appearance';
import type { Connections } from '../connections/connections';
import { lastWords, type Running, startTool } from '../connections/run';
import type { Notices } from '../notices';
import { shellEnvironment } from '../platform/environment';
import type { Host } from '../platform/host';
import { singleQuote } from '../platform/paths';
import { findProgram } from '../platform/programs';
import type { Progress } from '../shells/commands/commands';
import type { Integration } from '../shells/integration/inject';
import type { Launcher } from '../shells/launcher';
import type { Shell } from '../shells/shell';
import type { Transport, TransportEvents } from '../shells/transport';
import type { DurableRecord } from '../store/durable-store';
import type { Store } from '../store/store';
import { GONE, Keeper, NO_TMUX } from './keeper';
import { type DurableOptions, DurableTransport, type KeptProcess } from './transport';
import { styleOf, tmuxWanted } from './wording';

/** Every position then has 16 digits, so a shell's glob lists the spool's files in order. */
const FIRST_POSITION = 10 ** 15;
/** At quit, a host gets this long to end a closed shell. Otherwise that is tried again at the next start. */
const LAST_WAIT_MS = 2000;
const REMOTE_FOLDERS = '"${XDG_STATE_HOME:-$HOME/.local/state}"/tandem/durable';

/** Stored as JSON, so its fields are part of the format. */
interface Known {
  program: string;
  integration: Integration | undefined;
  guards: Guard[];
  size: Size;
  process?: KeptProcess | null;
  progress?: Progress;
}

/** A durable shell, before there is a `Shell` for it. */
export interface Kept {
  remote: Remote | undefined;
  marker: string;
  known: Known;
  connect(events: TransportEvents): Transport;
  /** From then on, its place in the spool is stored with its log. */
  follow(shell: Shell): void;
}

export interface DurableRequest {
  pane: PaneId;
  remote: Remote | undefined;
  marker: string;
  known: Known;
  /** Becomes the shell. */
  script: string;
  /** For a shell on this machine. */
  env?: Record<string, string>;
}

export interface DurablesOptions {
  host: Host;
  /** The data folder. */
  home: string;
  store: Store;
  launcher: Launcher;
  connections: Connections;
  notices: Notices;
  settings(): Settings;
  appearance(): Appearance;
}

export class Durables {
  readonly #options: DurablesOptions;
  readonly #bookmarkers = new Map<ShellId, () => void>();
  readonly #endings = new Set<Promise<void>>();
  /** Keepers' processes that are starting or ending a shell. */
  readonly #working = new Set<Running>();
  #stopped = false;
  #tmux = 'tmux';

  constructor(options: DurablesOptions) {
    this.#options = options;
    options.store.logs.writing.on((id) => this.#bookmarkers.get(id)?.());
  }

  /** Throws a 400 that says why no shell can be durable there. Of an SSH host, only starting one can tell. */
  async check(view: PaneView, remote: Remote | undefined): Promise<void> {
    const { host, launcher } = this.#options;
    if (!canBeDurable(host.os, view, remote))
      throw new RequestError(
        400,
        'durable: only a terminal pane on Linux, macOS or an SSH host can be kept running.',
      );
    if (remote) return;
    const tmux = findProgram(host, 'tmux', await launcher.environmentWith('tmux'), host.home);
    if (!tmux) throw new RequestError(400, `durable: ${tmuxWanted('this machine')}`);
    this.#tmux = tmux;
  }

  /** Whether a new pane is durable. The default never keeps one from opening. */
  async decide(view: PaneView, remote: Remote | undefined, asked: boolean | undefined): Promise<boolean> {
    const { host, notices } = this.#options;
    if (!(asked ?? (this.#options.settings()['shell.durable'] && canBeDurable(host.os, view, remote))))
      return false;
    try {
      await this.check(view, remote);
      return true;
    } catch (error) {
      if (asked || !(error instanceof RequestError)) throw error;
      const mended = async (): Promise<boolean> =>
        !this.#options.settings()['shell.durable'] ||
        findProgram(host, 'tmux', await this.#options.launcher.commandEnvironment(), host.home) !== undefined;
      notices.post('durable', 'warning', tmuxWanted('this machine'), mended);
      return false;
    }
  }

  /** Those of shells that may be running, which are no orphans. */
  get markers(): string[] {
    return this.#options.store.durables.all().flatMap(({ pane, marker }) => (pane ? [marker] : []));
  }

  start(request: DurableRequest): Kept {
    const { pane, remote, marker, known } = request;
    const record = {
      name: randomBytes(8).toString('hex'),
      pane,
      connection: remote?.name ?? LOCAL,
      marker,
      position: FIRST_POSITION,
      known: JSON.stringify(known),
    };
    // Stored first, so that no crash can leave a server that the next start does not know.
    this.#options.store.durables.save(record);
    const keeper = this.#keeperOf(record);
    return this.#kept(record, keeper, this.#startServer(keeper, request));
  }

  /** The shell that an earlier run left running in this pane. */
  find(pane: PaneId): Kept | undefined {
    const record = this.#options.store.durables.all().find((one) => one.pane === pane);
    return record && this.#kept(record, this.#keeperOf(record));
  }

  /** Ends those that belong to none of these panes, as far as their hosts can be reached. */
  endAllBut(panes: readonly PaneId[]): void {
    for (const record of this.#options.store.durables.all())
      if (!record.pane || !panes.includes(record.pane)) void this.#end(record);
  }

  /** After this, the store may close. */
  async stop(): Promise<void> {
    const impatience = setTimeout(() => {
      this.#stopped = true;
      for (const running of this.#working) running.stop();
    }, LAST_WAIT_MS);
    await Promise.all(this.#endings);
    clearTimeout(impatience);
  }

  #keeperOf({ name, connection, pane }: DurableRecord): Keeper {
    const { host, home, connections } = this.#options;
    const remote = parseConnection(connection);
    return new Keeper(name, {
      folders: remote ? REMOTE_FOLDERS : singleQuote(join(home, 'durable')),
      async run(script, asked, env = shellEnvironment(host)) {
        if (!remote) return startTool({ file: '/bin/sh', args: ['-c', script], env });
        const hold = connections.hold(remote, pane ?? undefined);
        void hold.asked.then(asked);
        const running = startTool((await hold.ready).launch({ script, tty: false }));
        void running.ended.then(() => hold.release());
        return running;
      },
    });
  }

  #kept(record: DurableRecord, keeper: Keeper, starting?: DurableOptions['starting']): Kept {
    const { name, marker } = record;
    const remote = parseConnection(record.connection);
    const known = JSON.parse(record.known) as Known;
    let transport: DurableTransport;
    const options: DurableOptions = {
      keeper,
      host: remote?.name,
      position: record.position,
      process: known.process ?? null,
      size: known.size,
      starting,
      appearance: () => this.#options.appearance(),
      end: () => this.#end(record, starting),
    };
    const follow = (shell: Shell): void => {
      const bookmark = (): void => {
        const now: Known = {
          ...known,
          size: shell.output.size,
          process: transport.process,
          progress: shell.commands.progress,
        };
        this.#options.store.durables.advance(name, transport.position - shell.heldBytes, JSON.stringify(now));
      };
      this.#bookmarkers.set(shell.id, bookmark);
      // After the last flush the spool is removed, or left for the next run to go on from.
      shell.stopped.on(() => {
        if (this.#bookmarkers.get(shell.id) !== bookmark) return;
        shell.output.log.flush(true);
        this.#bookmarkers.delete(shell.id);
      });
    };
    return {
      remote,
      marker,
      known,
      follow,
      connect: (events) => (transport = new DurableTransport(options, events)),
    };
  }

  async #startServer(keeper: Keeper, request: DurableRequest): NonNullable<DurableOptions['starting']> {
    const { remote, marker, script, env } = request;
    const { size } = request.known;
    const style = styleOf(this.#options.appearance());
    const args = [remote ? 'tmux' : this.#tmux, marker, FIRST_POSITION, size.rows, size.cols, style].map(
      String,
    );
    const ended = await this.#finish(keeper.start(script, args, env));
    if (ended.code === 0) return undefined;
    const where = remote?.name ?? 'this machine';
    const cause =
      ended.code === NO_TMUX
        ? tmuxWanted(where)
        : ended.code === null && ended.errors
          ? ended.errors
          : `Could not start a shell on ${where}: ${lastWords(ended)}.`;
    return { code: ended.code ?? 1, cause };
  }

  async #finish(starting: Promise<Running>): Running['ended'] {
    try {
      const running = await starting;
      this.#working.add(running);
      running.input.end();
      running.output.resume();
      if (this.#stopped) running.stop();
      return await running.ended.finally(() => this.#working.delete(running));
    } catch (error) {
      return { code: null, errors: messageOf(error) };
    }
  }

  #end(record: DurableRecord, starting?: Promise<unknown>): Promise<void> {
    const { durables } = this.#options.store;
    const unwanted = { ...record, pane: null };
    durables.save(unwanted);
    const end = async (): Promise<void> => {
      await starting;
      const { code } = await this.#finish(this.#keeperOf(unwanted).run('end'));
      if (code === 0 || code === GONE) durables.delete(record.name);
    };
    const ending = end().finally(() => this.#endings.delete(ending));
    this.#endings.add(ending);
    return ending;
  }
}
