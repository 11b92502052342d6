// Another machine: `tandem serve` with a data folder of its own, behind a real sshd on loopback.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Client } from '../test/support/client.ts';
import { noEngines } from '../test/support/machines/no-engines.ts';
import { BOX, startSshd } from '../test/support/machines/sshd.ts';
import { until } from '../test/support/wait.ts';
import type { Stage } from './stage.ts';
import { killAll, processes } from './system.ts';

export const GREETING = 'A server on the far machine';

export class Far {
  readonly #stage: Stage;
  readonly #server = createServer((socket) => socket.on('error', () => socket.destroy()).end(GREETING));
  #child: ChildProcess | undefined;
  #pid = 0;
  sshd!: Awaited<ReturnType<typeof startSshd>>;
  owner!: Client;
  /** In the app's list of machines. */
  id = '';

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  get #dataFolder(): string {
    return join(this.sshd.home, 'data');
  }

  /** That of a server there. */
  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  async set(): Promise<void> {
    this.sshd = await startSshd();
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    await this.start();
    await this.#stage.owner.patch('settings', { set: this.sshd.settings });
    await this.#add();
  }

  async addAgain(): Promise<void> {
    const { owner, ledger } = this.#stage;
    await owner.delete(`machines/${this.id}`);
    ledger.same(17, 'removing a machine signs out there', (await this.owner.get('devices')).devices, []);
    await this.#add();
  }

  async #add(): Promise<void> {
    this.id = (await this.#stage.owner.post('machines', { connection: BOX, home: this.#dataFolder })).id;
  }

  async start(): Promise<void> {
    const { argv, env } = this.#stage.app.command('serve');
    const own = { HOME: this.sshd.home, TANDEM_HOME: this.#dataFolder, ...noEngines(this.sshd.folder) };
    this.#child = spawn(argv[0]!, argv.slice(1), { env: { ...env, ...own }, stdio: 'ignore' });
    const file = join(this.#dataFolder, 'instance.json');
    const { url, key, pid } = await until(
      () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { pid: this.#pid }),
      (found) => found.pid !== this.#pid,
      () => 'The far Tandem did not start.',
    );
    this.#pid = pid;
    this.owner = new Client(url, key);
  }

  async end(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    process.kill(this.#pid, signal);
    await until(processes, (all) => !all.some(({ pid }) => pid === this.#pid || pid === this.#child?.pid));
  }

  /** Waits until the app is connected, and has the panes that are there. */
  async agrees(): Promise<void> {
    const { ledger } = this.#stage;
    const brief = (panes: { block_id: string; title: string; status: string }[] = []) =>
      panes.map(({ block_id, title, status }) => `${block_id} ${title} ${status}`).toSorted();
    await ledger.becomes(17, 'a machine comes back by itself, with its panes as they are now', async () => {
      const { machines } = await this.#stage.owner.get('machines');
      return [
        machines.map(({ state, problem, panes }) => [state, problem, brief(panes)]),
        [['connected', null, brief((await this.owner.get('panes')).panes)]],
      ];
    });
    const { devices } = await this.owner.get('devices');
    ledger.holds(17, 'a machine is signed in to once', devices.length === 1, devices);
  }

  dispose(): void {
    this.#server.close();
    if (!this.sshd) return;
    killAll('HOME', this.sshd.home);
    this.sshd.stop();
  }
}
