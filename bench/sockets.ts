// Key to echo in twenty tool instance terminals at once, through the real `docker` client.
import { setTimeout as sleep } from 'node:timers/promises';
import { startEngine } from '../test/support/machines/engine.ts';
import { ToolSocket } from '../test/support/tool-instances/socket.ts';
import { median, percentile } from './measure.ts';
import { type Running, withTandem } from './tandem.ts';

const TERMINALS = 20;
const KEYS = 150;
/** Each types faster than a person does. */
const PAUSE_MS = 50;
const TARGET_MS = 50;

async function echoTimes(one: ToolSocket): Promise<number[]> {
  const times = [];
  for (let key = 0; key < KEYS; key++) {
    const start = performance.now();
    const echoed = new Promise((resolve) => one.socket.once('message', resolve));
    one.type(key % 2 ? '\x7f' : 'x');
    await echoed;
    times.push(performance.now() - start);
    await sleep(PAUSE_MS * (0.5 + Math.random()));
  }
  return times;
}

export async function sockets(): Promise<boolean> {
  const engine = await startEngine();
  const connection = `docker://${await engine.start()}`;
  const measure = async ({ owner }: Running) => {
    const { id } = await owner.post('tool-instances', { name: 'Bench', connection });
    const all = Array.from({ length: TERMINALS }, () => new ToolSocket(owner, id));
    for (const one of all) await one.shows(/[$#] $/);
    const alone = await echoTimes(all[0]!);
    const together = (await Promise.all(all.map(echoTimes))).flat();
    const [slow, slowAlone] = [percentile(together, 99), percentile(alone, 99)];
    console.log(`One terminal: median ${median(alone).toFixed(1)} ms, p99 ${slowAlone.toFixed(1)} ms`);
    console.log(
      `${TERMINALS} at once: median ${median(together).toFixed(1)} ms, p99 ${slow.toFixed(1)} ms ` +
        `(${(slow / slowAlone).toFixed(1)}× that of one; target: under ${TARGET_MS} ms)`,
    );
    return slow < TARGET_MS;
  };
  return withTandem('serve', measure, { env: engine.env }).finally(() => engine.stop());
}
