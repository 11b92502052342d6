// Starts durable shells, finds them again after a restart, and makes sure that each is ended once its pane has closed.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { PaneView } from '@shared/api/panes';
import { canBeDurable, canOutliveQuit, LOCAL, parseConnection, type Remote } from '@shared/connection';
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import type { Appearance } from '@shared/terminal/appearance';
import { shellEnvironment } from '@system/environment';
import { singleQuote } from '@system/paths';
import { findProgram } from '@system/programs';
import type { Running } from '@system/run';
import type { Common } from '../../storage/common';
import type { DurableRecord } from '../../storage/database/durable-store';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Shell } from '../../terminal/shells/shell';
import type { ShellPart, ShellSource } from '../../terminal/shells/sources';
import type { Connections } from '../connections/connections';
import { lastWords, startTool } from '../run';
import { factsIn, FIRST_POSITION, type ShellFacts, NO_FACTS, partOf, timeless } from './facts';
import { Keeper, NO_TMUX } from './keeper';
import { RecordFiles } from './record-files';
import { recover } from './recovery';
import { type DurableOptions, DurableTransport } from './transport';
import { foundAgain, styleOf, tmuxWanted } from './wording';

/** At quit, a host gets this long to end a closed shell. Otherwise that is tried again at the next start. */
const LAST_WAIT_MS = 2000;
const REMOTE_FOLDERS = '"${XDG_STATE_HOME:-$HOME/.local/state}"/tandem/durable';

type Source = Omit<ShellSource, 'look'>;

export interface DurableRequest {
  pane: PaneId;
  remote: Remote | undefined;
  marker: string;
  known: ShellFacts;
  appearance: Appearance;
  /** Becomes the shell. */
  script: string;
  /** For a shell on this machine. */
  env?: Record<string, string>;
}

export interface DurablesOptions extends Common<'system' | 'dataFolder' | 'store' | 'notices' | 'settings'> {
  shellSetup: ShellSetup;
  connections: Connections;
}

export class Durables {
  readonly #files: RecordFiles;
  readonly #bookmarkers = new Map<ShellId, () => void>();
  readonly #endings = new Set<Promise<void>>();
  /** Keepers' processes that are starting or ending a shell. */
  readonly #working = new Set<Running>();
  #stopped = false;
  #tmux = 'tmux';

  constructor(private readonly options: DurablesOptions) {
    this.#files = new RecordFiles(join(options.dataFolder, 'durable'));
    options.store.logs.writing.on((id) => this.#bookmarkers.get(id)?.());
  }

  /** Throws a 400 that says why no shell can be durable there. Whether an SSH host has tmux shows only when a shell starts there. */
  async check(remote: Remote | undefined): Promise<void> {
    const { system, shellSetup } = this.options;
    if (!canOutliveQuit(system.os, remote))
      throw new RequestError(
        400,
        'durable: only a shell on Linux, macOS or an SSH host can be kept running.',
      );
    if (remote) return;
    const tmux = findProgram(system, 'tmux', await shellSetup.environmentWith('tmux'));
    if (!tmux) throw new RequestError(400, `durable: ${tmuxWanted('this machine')}`);
    this.#tmux = tmux;
  }

  /** Whether a new pane is durable. If only the setting asks for that and tmux is missing, it opens as an ordinary pane. */
  async decide(view: PaneView, remote: Remote | undefined, asked: boolean | undefined): Promise<boolean> {
    const { system, notices, shellSetup } = this.options;
    if (!(asked ?? (this.options.settings()['shell.durable'] && canBeDurable(system.os, view, remote))))
      return false;
    try {
      await this.check(remote);
      return true;
    } catch (error) {
      if (asked || !(error instanceof RequestError)) throw error;
      const mended = async (): Promise<boolean> =>
        !this.options.settings()['shell.durable'] ||
        findProgram(system, 'tmux', await shellSetup.commandEnvironment()) !== undefined;
      notices.post('durable', 'warning', tmuxWanted('this machine'), mended);
      return false;
    }
  }

  start(request: DurableRequest): Source {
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
    this.options.store.durables.save(record);
    this.#copy(record, known);
    const keeper = this.#keeperOf(record);
    return this.#sourceOf(record, keeper, request.appearance, this.#startServer(keeper, request));
  }

  /** The shell that an earlier run left running in this part of the pane. */
  find(pane: PaneId, part: ShellPart, appearance: Appearance): Source | undefined {
    const record = this.options.store.durables
      .all()
      .find((one) => one.pane === pane && partOf(factsIn(one.known)) === part);
    return record && this.#sourceOf(record, this.#keeperOf(record), appearance);
  }

  /**
   * Call it before the panes are restored. Ends the shells whose panes were closed, as far as their hosts can be
   * reached, and sees that every other has a pane. Gives the markers of those others, which are no orphans.
   */
  recover(): string[] {
    const { system, store, notices } = this.options;
    if (store.temporary) return [];
    const { unwanted, wanted, found } = recover(store, this.#files, system.home);
    for (const record of unwanted) void this.#end(record);
    for (const record of wanted) this.#copy(record, JSON.parse(record.known) as ShellFacts);
    if (found > 0) notices.post('durable-found', 'info', foundAgain(found));
    return wanted.map(({ marker }) => marker);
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

  #copy(record: DurableRecord, known: ShellFacts): void {
    this.#files.write({ ...record, known: JSON.stringify(timeless(known)) });
  }

  #keeperOf({ name, connection, pane }: DurableRecord): Keeper {
    const { system, dataFolder, connections } = this.options;
    const remote = parseConnection(connection);
    return new Keeper(name, {
      folders: remote ? REMOTE_FOLDERS : singleQuote(join(dataFolder, 'durable')),
      async run(script, asked, env = shellEnvironment(system)) {
        if (!remote) return startTool({ file: '/bin/sh', args: ['-c', script], env });
        const hold = connections.hold(remote, pane ?? undefined);
        void hold.asked.then(asked);
        const running = startTool((await hold.ready).launch({ script, tty: false }));
        void running.ended.then(() => hold.release());
        return running;
      },
    });
  }

  #sourceOf(
    record: DurableRecord,
    keeper: Keeper,
    appearance: Appearance,
    starting?: DurableOptions['starting'],
  ): Source {
    const { name, marker } = record;
    const remote = parseConnection(record.connection);
    const known = factsIn(record.known) ?? NO_FACTS;
    let ending = false;
    let followed: Shell | undefined;
    let transport: DurableTransport;
    const options: DurableOptions = {
      keeper,
      host: remote?.name,
      position: record.position,
      known,
      remember: () => followed?.output.log.flush(true),
      starting,
      appearance,
      revive: () => this.#finish(keeper.send('revive')),
      end: () => {
        ending = true;
        return this.#end(record, starting);
      },
    };
    // From then on, the shell's place in the spool is stored with its log.
    const follow = (shell: Shell): void => {
      followed = shell;
      const bookmark = (): void => {
        const now: ShellFacts = {
          ...known,
          size: shell.output.size,
          standIn: shell.state.standIn,
          process: transport.process,
          stateStamp: transport.stateStamp,
          eraseOwed: transport.eraseOwed,
          progress: shell.commands.progress,
        };
        this.options.store.durables.advance(name, transport.position - shell.heldBytes, JSON.stringify(now));
        if (!ending) this.#copy(record, now);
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
      ...known,
      remote,
      marker,
      follow,
      connect: (events) => (transport = new DurableTransport(options, events)),
    };
  }

  async #startServer(keeper: Keeper, request: DurableRequest): NonNullable<DurableOptions['starting']> {
    const { remote, marker, script, env } = request;
    const { size } = request.known;
    const style = styleOf(request.appearance);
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
    const { durables } = this.options.store;
    const unwanted = { ...record, pane: null };
    durables.save(unwanted);
    this.#files.write(unwanted);
    const end = async (): Promise<void> => {
      await starting;
      const { code } = await this.#finish(this.#keeperOf(unwanted).send('end'));
      if (code !== 0) return;
      this.#files.remove(record.name);
      durables.delete(record.name);
    };
    const ending = end().finally(() => this.#endings.delete(ending));
    this.#endings.add(ending);
    return ending;
  }
}
