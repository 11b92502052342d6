// A flooding shell's speed with fifty viewers over TLS, ten of them stalled, against its speed with none.
import type { IncomingMessage } from 'node:http';
import xterm from '@xterm/headless';
import { type Client, pairDevice } from '../test/support/client.ts';
import { screenShows, until } from '../test/support/wait.ts';
import { median } from './measure.ts';
import { withTandem } from './tandem.ts';

const VIEWERS = 50;
const STALLED = 10;
const ROUNDS = 5;
const LINES = 600_000;
/** Each line has 80 bytes, with the carriage return that the terminal adds. */
const FLOOD = `seq -f '%08.0f ${'tandem '.repeat(9)}flood.' ${LINES}`;
const FLOOD_MB = (LINES * 80) / 1e6;
const SIZE = { rows: 50, cols: 160 };
const TARGET = 0.6;

/** Takes every byte as it comes, and leaves the drawing, which a real viewer does on its own machine, until later. */
class Viewer {
  readonly response: IncomingMessage;
  bytes = 0;
  /** From the one in which the last snapshot starts. */
  #chunks: Buffer[] = [];

  constructor(response: IncomingMessage) {
    this.response = response;
    response.on('data', (chunk: Buffer) => {
      this.bytes += chunk.length;
      if (chunk.includes('event: snapshot')) this.#chunks = [];
      this.#chunks.push(chunk);
    });
  }

  async screen(): Promise<string> {
    const text = Buffer.concat(this.#chunks).toString('latin1');
    const events = text.slice(text.lastIndexOf('event: snapshot')).split('\n\n').slice(0, -1);
    const terminal = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
    for (const event of events) {
      const data64 = /"data64":"([^"]*)"/.exec(event)?.[1];
      if (data64) terminal.write(Buffer.from(data64, 'base64'));
    }
    await new Promise<void>((resolve) => terminal.write('', resolve));
    const { active } = terminal.buffer;
    const rows = Array.from({ length: SIZE.rows }, (_, row) => active.getLine(active.baseY + row)!);
    const screen = rows.map((row) => row.translateToString().trimEnd()).join('\n');
    terminal.dispose();
    return screen.trimEnd();
  }
}

export function viewers(): Promise<boolean> {
  const measure = async ({ owner }: { owner: Client }) => {
    const { block_id } = await owner.post('panes', { view: 'agent' });
    const { shell_id } = await owner.post('ptyshell/create', { agent_block_id: block_id, ...SIZE });
    const devices: Client[] = [];
    while (devices.length < VIEWERS) devices.push((await pairDevice(owner)).client);
    let floods = 0;
    const flood = async () => {
      const start = performance.now();
      const command = `${FLOOD}; echo flood $((${++floods})) over`;
      const { state } = await owner.post('ptyshell/run', {
        agent_block_id: block_id,
        command,
        timeout_ms: 600_000,
      });
      if (state !== 'done') throw new Error(`The flood ended as "${state}".`);
      return FLOOD_MB / ((performance.now() - start) / 1000);
    };

    const received: number[] = [];
    const watchedFlood = async () => {
      const open = (device: Client) => device.open('GET', `/agentmux/viewer/terminals/${shell_id}/feed`);
      const all = await Promise.all(devices.map(async (device) => new Viewer(await open(device))));
      const allShow = async (some: Viewer[]) => {
        const wanted = await screenShows(owner, shell_id, `flood ${floods} over\n$`);
        for (const viewer of some) {
          await until(
            () => viewer.screen(),
            (screen) => screen === wanted,
            (screen) => `A viewer ended on the wrong screen:\n${screen}`,
          );
        }
      };
      await allShow(all);
      const [stalled, live] = [all.slice(0, STALLED), all.slice(STALLED)];
      for (const viewer of all) viewer.bytes = 0;
      for (const { response } of stalled) response.pause();
      const speed = await flood();
      received.push(median(live.map(({ bytes }) => bytes / 1e6)));
      await allShow(live);
      for (const { response } of stalled) response.resume();
      await allShow(stalled);
      for (const { response } of all) response.destroy();
      return speed;
    };

    await flood();
    const [alone, watched]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      alone.push(await flood());
      watched.push(await watchedFlood());
    }
    const ratio = median(watched) / median(alone);
    console.log(
      `Medians of ${ROUNDS} interleaved floods of ${FLOOD_MB} MB: ${median(alone).toFixed(1)} MB/s with no viewer, ` +
        `${median(watched).toFixed(1)} MB/s with ${VIEWERS}, ${STALLED} of them stalled`,
    );
    console.log(
      `A live viewer was sent ${median(received).toFixed(1)} MB, and every viewer ended on the shell's screen`,
    );
    console.log(`The shell keeps ${(ratio * 100).toFixed(0)}% of its speed (target: ${TARGET * 100}%)`);
    return ratio >= TARGET;
  };
  return withTandem('serve', measure, { settings: { 'remote.host': '127.0.0.1' } });
}
