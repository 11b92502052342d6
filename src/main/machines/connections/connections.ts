// Opens connections, and runs scripts on them, through the tool of each one's kind: ssh, docker and so on.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isConnectionName, type Remote } from '@shared/connection';
import { RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { Signal } from '@shared/signal';
import { findProgram } from '@system/programs';
import type { Ran, RunOptions } from '@system/run';
import type { Launch } from '../../terminal/hooks/inject';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { RemoteTerminals } from '../../terminal/shells/sources';
import type { Suggestion, Link, RemoteScript, LocalTools } from '../kind';
import { KINDS } from '../kinds';
import type { Answer, Asker, ConnectionQuestion } from '../questions';
import { runToEnd } from '../run';
import { sendAhead } from '../send-ahead';
import { Askpass } from '../ssh/askpass';
import { SshLinks } from '../ssh/links';
import { type HeldLink, RemoteTransport } from './remote-transport';

/** A picker waits this long for an engine that does not answer. */
const FIND_MS = 4000;
/** Docker would print advertisements when a shell ends. */
const TOOL_VARIABLES = { DOCKER_CLI_HINTS: 'false' };

export type Hold = HeldLink & RemoteTerminals;

/** A question that waits for the person, in the pane whose connection asks it. */
export interface Asked {
  pane: PaneId;
  question: ConnectionQuestion;
  withdrawn: AbortSignal;
  /** There is no answer if the pane has closed. */
  reply: (answer: Promise<Answer | undefined> | undefined) => void;
}

export interface ConnectionsOptions extends Omit<LocalTools, 'run'> {
  dataFolder: string;
  shellSetup: ShellSetup;
}

export class Connections {
  /** Whoever can reach the person listens, and must reply. */
  readonly asked = new Signal<Asked>();
  readonly askpass: Askpass;
  readonly #folder: string;
  readonly #tools: LocalTools;
  readonly #links: SshLinks;
  readonly #stopping = new AbortController();
  /** Holds that are still connecting. When a connection asks one pane a question, all of its holds are told. */
  readonly #asking = new Set<{ name: string; tell(): void }>();

  constructor(private readonly options: ConnectionsOptions) {
    const { system, dataFolder, settings } = options;
    this.#folder = join(dataFolder, 'ssh');
    this.#tools = { system, settings, run: (argv) => this.#runHere(argv) };
    this.askpass = new Askpass(system, this.#folder);
    this.#links = new SshLinks(this.askpass, system.os === 'windows' ? undefined : this.#folder);
  }

  /** Writes the askpass helper, and clears away the sockets of an earlier run. */
  install(): void {
    rmSync(this.#folder, { recursive: true, force: true });
    this.askpass.install();
  }

  /** Throws a 400 if this machine lacks what the connection needs. It reaches nothing. */
  async checkTool(remote: Remote): Promise<void> {
    const reason = KINDS[remote.kind].unavailable?.(this.options.system);
    if (reason) throw new RequestError(400, `connection: ${reason}`);
    await this.#located(KINDS[remote.kind].argv(remote, { script: '', tty: false }, this.#tools));
  }

  /** Also a 400 if the container, pod or distro is not there. An SSH host is checked only by connecting. */
  async check(remote: Remote): Promise<void> {
    await this.checkTool(remote);
    const cause = await KINDS[remote.kind].whyUnreachable?.(remote, this.#tools);
    if (cause) throw new RequestError(400, cause);
  }

  /** The connection's questions go to this pane. With none, it may ask nothing. */
  hold(remote: Remote, pane: PaneId | undefined): Hold {
    const released = new AbortController();
    const asked = Promise.withResolvers<void>();
    const waiter = { name: remote.name, tell: () => asked.resolve() };
    this.#asking.add(waiter);
    const ask: Asker | undefined =
      pane &&
      ((question, withdrawn) => {
        for (const other of this.#asking) if (other.name === remote.name) other.tell();
        return new Promise((reply) => this.asked.emit({ pane, question, withdrawn, reply }));
      });
    const ready = this.connect(remote, ask, released.signal).finally(() => this.#asking.delete(waiter));
    ready.catch(() => released.abort());
    const hold = { ready, asked: asked.promise, release: () => released.abort() };
    const { system } = this.options;
    return {
      ...hold,
      openTerminal: (script, size, events) => new RemoteTransport({ system, hold, script, size }, events),
    };
  }

  /** It is kept until `done` fires. With no `ask`, it may ask nothing. */
  async connect(remote: Remote, ask: Asker | undefined, done: AbortSignal): Promise<Link> {
    await this.check(remote);
    if (this.stopped) throw new RequestError(409, 'Tandem is quitting.');
    const kind = KINDS[remote.kind];
    // The tool's environment has no pane's token.
    const launch = (script: RemoteScript): Launch => {
      const tool = this.options.shellSetup.preparePrivate(kind.argv(remote, script, this.#tools));
      return { ...tool, env: { ...tool.env, ...TOOL_VARIABLES } };
    };
    if (remote.kind === 'ssh') return this.#links.use(remote.name, { ask, done, launch });
    return {
      launch,
      shorten: async (script) => (kind.needsShortCommands ? sendAhead(launch, script, done) : script),
      whyEnded: async (code) => kind.whyEnded?.(remote, code, this.#tools),
    };
  }

  /** Runs a script there to its end. */
  async run(
    remote: Remote,
    script: string,
    options: Partial<RunOptions> & { pane?: PaneId } = {},
  ): Promise<Ran> {
    const hold = this.hold(remote, options.pane);
    const signal = AbortSignal.any([this.#stopping.signal, ...(options.signal ? [options.signal] : [])]);
    try {
      return await runToEnd((await hold.ready).launch({ script, tty: false }), { ...options, signal });
    } finally {
      hold.release();
    }
  }

  /** Whether it can be reached without a new login. */
  isOpen(remote: Remote): boolean {
    return remote.kind !== 'ssh' || this.#links.isOpen(remote.name);
  }

  /** The hosts in the SSH config, running containers and distros. A kind whose tool is missing has none. */
  async find(): Promise<Suggestion[]> {
    const env = await this.options.shellSetup.commandEnvironment();
    const { system } = this.options;
    const run = async (argv: readonly string[]): Promise<Ran> =>
      findProgram(system, argv[0] ?? '', env)
        ? this.#runHere(argv, FIND_MS)
        : { code: null, errors: '', output: '' };
    const found = await Promise.all(
      Object.values(KINDS).map(async (kind) => (await kind.find?.({ ...this.#tools, run })) ?? []),
    );
    return found.flat().filter(({ connection }) => isConnectionName(connection));
  }

  get stopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  /** Closes every link, and ends every tool that `run` started. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#links.stop();
    await this.askpass.stop();
  }

  async #runHere(argv: readonly string[], timeoutMs?: number): Promise<Ran> {
    return runToEnd(await this.#located(argv), { timeoutMs, signal: this.#stopping.signal });
  }

  async #located([name = '', ...args]: readonly string[]): Promise<Launch> {
    const { system, shellSetup } = this.options;
    const env = await shellSetup.environmentWith(name);
    const file = findProgram(system, name, env);
    if (!file) throw new RequestError(400, `connection: ${name} is not installed, or is not on your PATH.`);
    return { file, args, env };
  }
}
