// The built desktop app, with a HOME and a data folder of its own that last across its restarts.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { startPuppet } from '../e2e/support/puppet.ts';
import { Client } from '../test/support/client.ts';
import { endDurables } from '../test/support/machines/leftovers.ts';
import { noEngines } from '../test/support/machines/no-engines.ts';
import { until } from '../test/support/wait.ts';
import { Inspector } from './inspector.ts';
import { family, killAll, type Process, startedWith } from './system.ts';

const ROOT = join(import.meta.dirname, '..');
/** Enough for a few stack traces. */
const STDERR_CHARS = 4000;
/** It complains at length of a display with no GPU and no D-Bus. */
const CHROMIUM_NOISE = /^\[.*:ERROR:(dbus|ui\/ozone|components\/viz)\/.*\n/gm;
/** An app that has not quit by then is hung. */
const QUIT_MS = 20_000;

const LOCK_SCRIPT = `
  const sqlite = new (require('better-sqlite3'))(process.argv[1]);
  sqlite.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  console.log('locked');
  process.stdin.resume().on('end', () => sqlite.close());`;

type Puppet = Awaited<ReturnType<typeof startPuppet>>;

export class App {
  readonly #electron: string;
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'tandem-soak-')));
  readonly home = join(this.#root, 'home');
  readonly dataFolder = join(this.#root, 'data');
  readonly database = join(this.dataFolder, 'tandem.db');
  /** The agent that the provider `puppet` talks to. */
  readonly puppet: Puppet;
  #child: ChildProcess | undefined;
  /** The end of what this run of the app has printed. */
  stderr = '';
  owner!: Client;
  inspector!: Inspector;

  constructor(electron: string, puppet: Puppet) {
    this.puppet = puppet;
    this.#electron = electron;
    mkdirSync(this.home);
    mkdirSync(this.dataFolder);
    writeFileSync(join(this.home, '.bash_profile'), `PS1='$ '\nunset HISTFILE PROMPT_COMMAND\n`);
    const settings = { 'remote.host': '127.0.0.1', 'agents.acp': { puppet: puppet.command } };
    writeFileSync(join(this.dataFolder, 'settings.json'), JSON.stringify(settings));
  }

  get pid(): number {
    return this.#child!.pid!;
  }

  /** Its descendants, and whatever has detached from it or from an earlier run. */
  get processes(): Process[] {
    const all = [...family(this.pid), ...startedWith('HOME', this.home)];
    return [...new Map(all.map((one) => [one.pid, one])).values()];
  }

  /** How to run the `tandem` command. It has no HOME, data folder or display. */
  command(...args: string[]): { argv: string[]; env: NodeJS.ProcessEnv } {
    const env = { PATH: process.env.PATH, SHELL: '/bin/bash', LANG: 'C.UTF-8', ELECTRON_RUN_AS_NODE: '1' };
    return {
      argv: [this.#electron, join(ROOT, 'bin/tandem.js'), ...args],
      env: { ...env, ELECTRON_OVERRIDE_DIST_PATH: dirname(this.#electron) },
    };
  }

  async start(): Promise<void> {
    const { PATH, DISPLAY, XAUTHORITY } = process.env;
    const own = { HOME: this.home, TANDEM_HOME: this.dataFolder, ...noEngines(this.#root) };
    const flags = ['--inspect=127.0.0.1:0', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
    this.stderr = '';
    this.#child = spawn(this.#electron, [...flags, ROOT], {
      env: { PATH, DISPLAY, XAUTHORITY, SHELL: '/bin/bash', ...own },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let address: string | undefined;
    this.#child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      address ??= /(ws:\S+)\n/.exec(this.stderr + text)?.[1];
      this.stderr = (this.stderr + text).replaceAll(CHROMIUM_NOISE, '').slice(-STDERR_CHARS);
    });
    const file = join(this.dataFolder, 'instance.json');
    const { url, key } = await until(
      () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}),
      ({ pid }) => pid === this.pid && address,
      () => 'The app did not start.',
    );
    this.owner = new Client(url, key);
    this.inspector = await Inspector.open(address!);
    await until(
      () => this.inspector.focusedShell(),
      Boolean,
      () => 'The window never showed a shell.',
    );
  }

  async end(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    const child = this.#child;
    this.inspector?.close();
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, 'exit', { signal: AbortSignal.timeout(QUIT_MS) });
  }

  /** Another program holds the lock, as a database browser or a backup can. */
  async whileDatabaseIsLocked(work: () => Promise<void>): Promise<void> {
    const holder = spawn(this.#electron, ['-e', LOCK_SCRIPT, this.database], {
      cwd: ROOT,
      env: { ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const exited = once(holder, 'exit');
    try {
      await once(holder.stdout, 'data', { signal: AbortSignal.timeout(QUIT_MS) });
      await work();
    } finally {
      holder.stdin.end();
      await exited;
    }
  }

  /** Leaves nothing behind, even after a failure. */
  async dispose(): Promise<void> {
    await this.end('SIGKILL');
    this.puppet.close();
    endDurables(join(this.dataFolder, 'durable'));
    killAll('HOME', this.home);
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }
}
