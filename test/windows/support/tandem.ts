// The installed `tandem serve`, as a Windows process that the test talks to over HTTP.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, win32 } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { Client } from '../../support/client';
import type { Later } from '../../support/system/scratch';
import { screenShows, until } from '../../support/wait';

const WINE = process.platform !== 'win32';
const machine = inject('machine');

/** A path of the test's own, as Windows programs spell it. Under Wine, all that is outside its prefix is on Z. */
export function onWindows(path: string): string {
  if (!WINE) return path;
  const within = relative(machine.drive, path);
  return within.startsWith('..') ? win32.join('Z:', path) : win32.join('C:', within);
}

export const NODE = onWindows(machine.node);
export const CLI = onWindows(join(machine.app, 'out/main/cli.js'));

export class WindowsTandem {
  /** For the test's files. */
  readonly folder = mkdtempSync(join(machine.drive, 'work é 作業 '));
  readonly dataFolder = join(this.folder, 'data');
  owner!: Client;
  #server: ChildProcess | undefined;
  #runs = 0;

  constructor(
    settings: object = {},
    /** Folders of the test's that go first on the PATH. */
    private readonly path: string[] = [],
    later: Later = onTestFinished,
  ) {
    this.write('data/settings.json', JSON.stringify({ 'remote.host': '127.0.0.1', ...settings }));
    later(() => this.kill());
  }

  /** Gives the file's path on Windows. */
  write(name: string, content: string | Buffer): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return onWindows(path);
  }

  read(name: string): string | undefined {
    const path = join(this.folder, name);
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }

  at(name: string): string {
    return onWindows(join(this.folder, name));
  }

  /** Starts Windows' Node beside this Tandem. Its output goes to a file, since under Wine it cannot use a Unix pipe. */
  node(...args: string[]): { child: ChildProcess; printed: () => string } {
    const log = `node-${this.#runs++}.log`;
    const output = openSync(join(this.folder, log), 'w');
    const variable = WINE ? 'WINEPATH' : 'Path';
    const env = {
      ...machine.env,
      [variable]: [...this.path.map((name) => this.at(name)), machine.env[variable]].join(';'),
      TANDEM_HOME: onWindows(this.dataFolder),
    };
    const standIns = ['-r', onWindows(join(import.meta.dirname, '../wine/stand-ins.cjs'))];
    const [file, ...first] = WINE ? ['wine', NODE, ...standIns] : [machine.runtime];
    const child = spawn(file!, [...first, ...args], {
      env,
      cwd: this.folder,
      stdio: ['ignore', output, output],
    });
    closeSync(output);
    return { child, printed: () => this.read(log)! };
  }

  /** Runs it to its end. */
  async run(...args: string[]): Promise<{ code: number; printed: string }> {
    const { child, printed } = this.node(...args);
    const [code] = await once(child, 'exit');
    return { code, printed: printed() };
  }

  serve() {
    return this.node(onWindows(join(machine.app, 'out/main/serve.js')));
  }

  async start(): Promise<this> {
    const { child, printed } = this.serve();
    this.#server = child;
    await until(printed, (text) => text.includes('Tandem is serving'));
    const { url, key } = JSON.parse(this.read('data/instance.json')!);
    this.owner = new Client(url, key);
    return this;
  }

  async quit(): Promise<void> {
    await Promise.all([once(this.#server!, 'exit'), this.owner.post('app/quit', {})]);
  }

  async kill(): Promise<void> {
    const server = this.#server;
    if (server?.kill('SIGKILL')) await once(server, 'exit');
  }

  async openPane(fields: object = {}): Promise<string> {
    return (await this.owner.post('panes', { view: 'term', cwd: this.at('.'), ...fields })).block_id;
  }

  /** An agent pane, and a caller with its token. */
  async openAgent() {
    const pane = await this.openPane({ view: 'agent' });
    const agent = this.owner.as((await this.owner.post(`panes/${pane}/token`, {})).token);
    const run = (command: string, fields = {}) => agent.post('ptyshell/run', { command, ...fields });
    return { pane, agent, run };
  }

  type(shell: string, text: string) {
    return this.owner.post(`shells/${shell}/keys`, { text });
  }

  shows(shell: string, wanted: string | RegExp): Promise<string> {
    return screenShows(this.owner, shell, wanted);
  }
}
