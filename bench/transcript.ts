// A long transcript against a short one, in the real window: the time to open each, and the processor time that the
// whole app spends on a reply streaming into each. Linux only.
import type { Page } from '@playwright/test';
import { startPuppet, type Turn } from '../e2e/support/puppet.ts';
import { until } from '../test/support/wait.ts';
import { median, processorMs } from './measure.ts';
import type { Running } from './tandem.ts';
import { withWindow } from './window.ts';

const SIZES = [100, 10_000];
const ROUNDS = 9;
const CHUNKS = 40;
const OPEN_TARGET = 2;
/** No more, give or take what two runs of the same work differ by. */
const STREAM_TARGET = 1.1;

type Puppet = Awaited<ReturnType<typeof startPuppet>>;

/** After the message that began the turn: commands and replies by turns, ending with a reply. */
function fill(turn: Turn, size: number): void {
  for (let id = 2; id <= size; id++) {
    if (id % 2 === 0) turn.say(`Entry ${id} is **done**.\n\n\`\`\`ts\nconst entry = ${id};\n\`\`\``);
    else {
      turn.update({
        sessionUpdate: 'tool_call',
        toolCallId: String(id),
        kind: 'execute',
        status: 'completed',
        title: 'npm test',
        rawInput: { command: 'npm test' },
        content: [{ type: 'content', content: { type: 'text', text: 'ok\n'.repeat(20) } }],
      });
    }
  }
}

/** Resolves after the frame in which the pane on screen ends with these words, in view and drawn as Markdown. */
function drawn(page: Page, pane: string, words: string): Promise<unknown> {
  return page.evaluate(`new Promise((resolve, reject) => {
    const giveUp = setTimeout(() => reject(new Error('"${words}" was not drawn.')), 120_000);
    const look = () => {
      const log = document.querySelector('[data-pane="${pane}"]:not([hidden]) [role=log]');
      const reply = log?.querySelector('.entry:not(:has(+ .entry)) .markdown');
      const there = reply?.textContent.includes('${words}') &&
        reply.getBoundingClientRect().bottom <= log.getBoundingClientRect().bottom;
      if (!there) return requestAnimationFrame(look);
      clearTimeout(giveUp);
      setTimeout(resolve);
    };
    requestAnimationFrame(look);
  })`);
}

/** Prints the medians, the first round being a warm-up, and says whether their ratio is within the target. */
async function compare(what: string, target: number, measure: (side: number) => Promise<number>) {
  const times: number[][] = [[], []];
  for (let round = 0; round <= ROUNDS; round++)
    for (const side of round % 2 ? [0, 1] : [1, 0]) times[side]!.push(await measure(side));
  const [short, long] = times.map((each) => median(each.slice(1))) as [number, number];
  console.log(
    `${what}, medians of ${ROUNDS} interleaved rounds: ${SIZES[0]} entries ${short.toFixed(0)} ms, ${SIZES[1]} entries ${long.toFixed(0)} ms, ${(long / short).toFixed(2)}× (target: at most ${target}×)`,
  );
  return long / short <= target;
}

async function measureBoth({ owner, pid }: Running, page: Page, puppet: Puppet): Promise<boolean> {
  await owner.post('app/welcome', { show: false });
  const terminal = (await owner.get('panes')).panes[0].block_id;
  const focus = (pane: string) => owner.post(`panes/${pane}/focus`, {});
  const begin = async (pane: string) => {
    await owner.post(`panes/${pane}/messages`, { text: 'Go on' });
    return puppet.turn();
  };
  const panes: string[] = [];
  for (const size of SIZES) {
    const { block_id: pane } = await owner.post('panes', { view: 'agent', provider: 'puppet', focus: true });
    const turn = await begin(pane);
    fill(turn, size);
    turn.end();
    await drawn(page, pane, `Entry ${size} is done`);
    const [last] = (await owner.get(`panes/${pane}/transcript?limit=1`)).entries;
    if (last.id !== size) throw new Error(`The transcript has ${last.id} entries, not ${size}.`);
    panes.push(pane);
  }

  // First, while the page still holds every entry that it was sent.
  const streams = await compare(`Processor time to stream ${CHUNKS} pieces`, STREAM_TARGET, async (side) => {
    const pane = panes[side]!;
    await focus(pane);
    const turn = await begin(pane);
    turn.say('Starting.\n\n');
    await drawn(page, pane, 'Starting.');
    const ms = await processorMs(pid, async () => {
      for (let piece = 1; piece <= CHUNKS; piece++) {
        turn.say(`This is *piece* ${piece}.${piece % 5 ? ' ' : '\n\n'}`);
        await drawn(page, pane, `piece ${piece}.`);
      }
    });
    turn.end();
    await until(
      () => owner.get(`panes/${pane}/conversation`),
      ({ working }) => !working,
    );
    return ms;
  });

  const opens = await compare('Time to open', OPEN_TARGET, async (side) => {
    // A new page knows nothing of a pane until it is shown.
    await focus(terminal);
    await page.reload();
    await page.locator('.xterm-screen').waitFor();
    const start = performance.now();
    await Promise.all([focus(panes[side]!), drawn(page, panes[side]!, `piece ${CHUNKS}.`)]);
    return performance.now() - start;
  });
  return streams && opens;
}

export async function transcript(): Promise<boolean> {
  const puppet = await startPuppet();
  const settings = { 'agents.acp': { puppet: puppet.command } };
  return withWindow((tandem, page) => measureBoth(tandem, page, puppet), { settings }).finally(() =>
    puppet.close(),
  );
}
