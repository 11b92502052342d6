// A flooding shell's speed with fifty viewers over TLS, ten of them stalled, against its speed with none. The viewers
// are first readers of the public feed, and then phone pages.
import xterm from '@xterm/headless';
import { type Client, pairDevice } from '../test/support/client.ts';
import { screenShows, until } from '../test/support/wait.ts';
import { median } from './measure.ts';
import { withTandem } from './tandem.ts';
import { feedViewer, phoneViewer, type Viewer } from './viewer.ts';

const VIEWERS = 50;
const STALLED = 10;
const ROUNDS = 5;
const LINES = 600_000;
/** Each line has 80 bytes, with the carriage return that the terminal adds. */
const FLOOD = `seq -f '%08.0f ${'tandem '.repeat(9)}flood.' ${LINES}`;
const FLOOD_MB = (LINES * 80) / 1e6;
const SIZE = { rows: 50, cols: 160 };
const TARGET = 0.6;

async function screenOf(viewer: Viewer): Promise<string> {
  const terminal = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  for (const output of viewer.output()) terminal.write(output);
  await new Promise<void>((resolve) => terminal.write('', resolve));
  const { active } = terminal.buffer;
  const rows = Array.from({ length: SIZE.rows }, (_, row) => active.getLine(active.baseY + row)!);
  const screen = rows.map((row) => row.translateToString().trimEnd()).join('\n');
  terminal.dispose();
  return screen.trimEnd();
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

    const watchedFlood = async (open: typeof feedViewer) => {
      const all = await Promise.all(devices.map((device) => open(device, shell_id)));
      const allShow = async (some: Viewer[]) => {
        const wanted = await screenShows(owner, shell_id, `flood ${floods} over\n$`);
        for (const viewer of some) {
          await until(
            () => screenOf(viewer),
            (screen) => screen === wanted,
            (screen) => `A viewer ended on the wrong screen:\n${screen}`,
          );
        }
      };
      await allShow(all);
      const [stalled, live] = [all.slice(0, STALLED), all.slice(STALLED)];
      for (const viewer of all) viewer.bytes = 0;
      for (const { connection } of stalled) connection.pause();
      const speed = await flood();
      const received = median(live.map(({ bytes }) => bytes / 1e6));
      await allShow(live);
      for (const { connection } of stalled) connection.resume();
      await allShow(stalled);
      for (const viewer of all) viewer.close();
      return { speed, received };
    };

    await flood();
    let met = true;
    for (const [name, open] of [
      ['Public feeds', feedViewer],
      ['Phone pages', phoneViewer],
    ] as const) {
      const rounds = [];
      while (rounds.length < ROUNDS) rounds.push({ alone: await flood(), ...(await watchedFlood(open)) });
      const alone = median(rounds.map((round) => round.alone));
      const watched = median(rounds.map(({ speed }) => speed));
      const received = median(rounds.map((round) => round.received));
      console.log(
        `${name}, medians of ${ROUNDS} interleaved floods of ${FLOOD_MB} MB: ${alone.toFixed(1)} MB/s with no viewer, ` +
          `${watched.toFixed(1)} MB/s with ${VIEWERS}, ${STALLED} of them stalled`,
      );
      console.log(
        `A live viewer was sent ${received.toFixed(1)} MB, and every viewer ended on the shell's screen`,
      );
      console.log(
        `The shell keeps ${((watched / alone) * 100).toFixed(0)}% of its speed (target: ${TARGET * 100}%)`,
      );
      met &&= watched / alone >= TARGET;
    }
    return met;
  };
  return withTandem('serve', measure, { settings: { 'remote.host': '127.0.0.1' } });
}
