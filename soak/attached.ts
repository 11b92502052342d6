// `tandem attach` in a real tmux, which is its outer terminal, behind a relay that can lose its bytes.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Relay } from '../test/support/relay.ts';
import { write } from '../test/support/repository/repository.ts';
import type { Stage } from './stage.ts';
import { killAll, startedWith } from './system.ts';

export class Attached {
  readonly #stage: Stage;
  readonly #pane: string;
  /** Its HOME, with an instance.json that leads to the relay. */
  readonly #folder: string;
  relay!: Relay;

  constructor(stage: Stage, pane: string) {
    this.#stage = stage;
    this.#pane = pane;
    this.#folder = join(stage.app.home, `attached-${pane.slice(0, 8)}`);
  }

  /** After each start of the app, whose key and port may be new. */
  async point(): Promise<void> {
    const instance = JSON.parse(readFileSync(join(this.#stage.app.dataFolder, 'instance.json'), 'utf8'));
    this.relay?.stop();
    this.relay = await new Relay(Number(new URL(instance.url).port)).start();
    write(this.#folder, 'instance.json', JSON.stringify({ ...instance, url: this.relay.origin }));
  }

  async start(): Promise<void> {
    await this.point();
    const { argv } = this.#stage.app.command('attach', '--pane', this.#pane);
    await this.tmux('new-session', '-d', '-x', '100', '-y', '25', ...argv);
    this.#stage.ledger.did('clients attached');
  }

  async tmux(...args: string[]): Promise<string> {
    const env = { ...this.#stage.app.command().env, HOME: this.#folder, TANDEM_HOME: this.#folder };
    const own = ['-u', '-S', join(this.#folder, 'tmux'), '-f', '/dev/null'];
    return (await promisify(execFile)('tmux', [...own, ...args], { env })).stdout;
  }

  async type(text: string): Promise<void> {
    await this.tmux('send-keys', '-l', '--', text);
  }

  /** Waits until the outer terminal has the pane's rows and cursor above its status line, and is connected. */
  mirrors(): Promise<void> {
    const { ledger } = this.#stage;
    return ledger.becomes(4, "an attached client ends on the shell's screen", async () => {
      const { lines, cursor } = await this.#stage.owner.get(`shells/${this.#pane}/screen`);
      const shown = await this.tmux('capture-pane', '-p', ';', 'display', '-p', '#{cursor_y} #{cursor_x}');
      const rows = shown.trimEnd().split('\n');
      const [status = '', place] = rows.splice(-2);
      return [
        { rows, place, connected: !status.includes('not answering') },
        { rows: lines, place: `${cursor.row} ${cursor.col}`, connected: true },
      ];
    });
  }

  async detach(): Promise<void> {
    await this.tmux('send-keys', 'C-]', 'd');
    await this.#stage.ledger.becomes(7, 'a client that detaches ends', async () => [
      startedWith('HOME', this.#folder),
      [],
    ]);
  }

  dispose(): void {
    this.relay?.stop();
    killAll('HOME', this.#folder);
  }
}
