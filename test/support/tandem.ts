// A real instance inside the test's process, with its own data folder and HOME. It is stopped after the test.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { type Instance, type InstanceOptions, startInstance } from '@main/app/instance';
import type { PaneId, ShellId } from '@shared/ids';
import { currentSystem, type Environment } from '@system/system';
import { writeDecoderScript } from './attachments/build';
import { Client } from './client';
import { noEngines } from './machines/no-engines';
import { seedDatabase } from './seed-database';
import { type Later, scratchFolder } from './system/scratch';
import { screenShows } from './wait';

export interface TandemOptions {
  /** Added to settings.json. The remote listener stays on loopback whatever they say. */
  settings?: Record<string, unknown>;
  /** Added to the environment that Tandem is started in. */
  env?: Environment;
  atDesk?: InstanceOptions['atDesk'];
  later?: Later;
}

/** Matches a screen that ends at bash's empty prompt, which is `$ `. */
export const PROMPT = /(^|\n)\$$/;

/** All that is taken from the real environment: where programs are, and what PowerShell needs to run. */
const INHERITED = /^(PATH|LD_LIBRARY_PATH|TMPDIR|DOTNET_.*|POWERSHELL_.*)$/;

export class TestTandem {
  /** The data folder. Its path has a space, as on every Mac. */
  readonly dataFolder: string;
  /** The user's HOME. */
  readonly home: string;
  readonly options: InstanceOptions;
  /** What it has told someone with no window. */
  readonly reports: string[] = [];
  instance!: Instance;
  /** A restart replaces it, since the owner's key is new at each start. */
  owner!: Client;

  constructor({ settings, env, atDesk, later = onTestFinished }: TandemOptions = {}) {
    const root = scratchFolder(later);
    this.dataFolder = join(root, 'app data');
    this.home = join(root, 'home');
    mkdirSync(this.dataFolder);
    mkdirSync(this.home);
    writeFileSync(join(this.home, '.bash_profile'), `PS1='$ '\nunset HISTFILE PROMPT_COMMAND\n`);
    writeFileSync(join(this.home, '.hushlogin'), '');
    writeFileSync(
      join(this.dataFolder, 'settings.json'),
      JSON.stringify({ ...settings, 'remote.host': '127.0.0.1' }),
    );
    const inherited = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => INHERITED.test(name)),
    );
    this.options = {
      system: currentSystem({
        ...inherited,
        HOME: this.home,
        SHELL: '/bin/bash',
        ...noEngines(root),
        ...env,
      }),
      dataFolder: this.dataFolder,
      build: writeDecoderScript(join(root, 'build')),
      atDesk,
      report: (text) => this.reports.push(text),
    };
    symlinkSync(inject('bundledExtensions'), join(this.options.build, 'extensions'), 'junction');
    later(() => this.stop());
  }

  get services() {
    return this.instance.services;
  }

  async start(): Promise<void> {
    if (!this.instance) seedDatabase(this.dataFolder);
    this.instance = await startInstance(this.options);
    const { url, key } = JSON.parse(readFileSync(join(this.dataFolder, 'instance.json'), 'utf8'));
    this.owner = new Client(url, key);
  }

  async stop(): Promise<void> {
    await this.instance?.stop();
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Opens a terminal pane, unless `fields` say otherwise. Its id is also its own shell's. */
  async openPane(fields: object = {}): Promise<PaneId & ShellId> {
    return (await this.owner.post('panes', { view: 'term', ...fields })).block_id;
  }

  /** A caller with this pane's token. */
  agent(pane: PaneId): Client {
    return this.owner.as(this.services.credentials.tokenOf(pane));
  }

  /** Opens an agent pane whose agent has claimed the shared shell, and waits for the prompt. */
  async openShared(fields: object = {}) {
    const pane = await this.openPane({ view: 'agent' });
    const agent = this.agent(pane);
    const shell: ShellId = (await agent.post('ptyshell/create', fields)).shell_id;
    await this.shows(shell, PROMPT);
    /** Calls `ptyshell/<name>` on that shell, as the agent. */
    const ptyshell = (name: string, body: object = {}) =>
      agent.post(`ptyshell/${name}`, { shell_id: shell, ...body });
    return { pane, shell, agent, ptyshell };
  }

  /** Types as the person. */
  type(shell: string, text: string): Promise<{ written: boolean; reason?: string }> {
    return this.owner.post(`shells/${shell}/keys`, { text });
  }

  shows(shell: string, wanted: string | RegExp): Promise<string> {
    return screenShows(this.owner, shell, wanted);
  }

  /** The shell itself, for what HTTP does not show. */
  shell(id: ShellId) {
    this.services.restoring.start(id as string as PaneId);
    return this.services.panes.findShell(id)!.shell;
  }

  /** Queries the instance's database. */
  rows(sql: string, ...parameters: unknown[]): any[] {
    return this.services.store.database.all(sql, ...parameters);
  }
}

export async function startTandem(options?: TandemOptions): Promise<TestTandem> {
  const tandem = new TestTandem(options);
  await tandem.start();
  return tandem;
}
