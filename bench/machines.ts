// What three other machines cost the desktop app, while each has ten hidden panes that draw as agents do.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { BOX, startSshd } from '../test/support/machines/sshd.ts';
import { median, memoryBytes, processorMs } from './measure.ts';
import { type Running, withTandem } from './tandem.ts';
import { withWindow } from './window.ts';

const [MACHINES, PANES] = [3, 10];
const TARGETS = { percent: 3, statusMs: 1000, growth: 1.05 };
/** Long enough for the compiler to finish, and for V8's one compaction of each heap. */
const WARM_UP_MS = 45_000;
const [ROUNDS, ROUND_MS] = [8, 15_000];

/** Ten times a second: a spinning title, a redrawn status line, and a line of output. */
const BUSY = `while :; do for frame in ⠋ ⠙ ⠹ ⠸ ⠼ ⠴ ⠦ ⠧ ⠇ ⠏; do printf '\\e]0;%s %s\\a\\r\\e[K\\e[32m%s\\e[m\\n%s Working' $frame "$0" "step $SECONDS" $frame; read -rt 0.1; done; done`;

function withServers<T>(count: number, use: (servers: Running[]) => Promise<T>): Promise<T> {
  if (count === 0) return use([]);
  return withTandem('serve', (server) => withServers(count - 1, (others) => use([server, ...others])));
}

/** From the call that sets a status there, until its row here has it. */
async function statusMs(page: Page, { owner }: Running, pane: string, status: string): Promise<number> {
  const start = performance.now();
  await owner.post(`panes/${pane}/status`, { status });
  await page.locator(`[data-row="${pane}"][data-status="${status}"]`).waitFor({ state: 'attached' });
  return performance.now() - start;
}

async function measure(app: Running, page: Page, servers: Running[]): Promise<boolean> {
  await app.owner.post('app/welcome', { show: false });
  const lastPanes: string[] = [];
  for (const [place, { owner, env }] of servers.entries()) {
    for (let index = 0; index < PANES; index++) {
      const command = ['bash', '-c', BUSY, `agent ${index}`];
      lastPanes[place] = (await owner.post('panes', { view: 'term', command })).block_id;
    }
    await app.owner.post('machines', { connection: BOX, home: env.TANDEM_HOME });
  }
  await page
    .locator('[data-row]')
    .nth(MACHINES * PANES)
    .waitFor({ state: 'attached' });
  await sleep(WARM_UP_MS);
  const [percents, memory, waits]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    percents.push((100 * (await processorMs(app.pid, () => sleep(ROUND_MS)))) / ROUND_MS);
    memory.push(memoryBytes(app.pid) / 1e6);
  }
  for (const status of ['needs_input', 'working', 'failed'])
    for (const [place, server] of servers.entries())
      waits.push(await statusMs(page, server, lastPanes[place]!, status));

  const percent = percents.reduce((sum, each) => sum + each) / ROUNDS;
  const [early, late] = [median(memory.slice(0, ROUNDS / 2)), median(memory.slice(ROUNDS / 2))];
  console.log(
    `The app, with its window and its ssh: ${percent.toFixed(1)}% of a core (target: under ${TARGETS.percent}%)`,
  );
  console.log(`A status arrives within ${Math.max(...waits).toFixed(0)} ms (target: ${TARGETS.statusMs} ms)`);
  console.log(
    `Memory: ${early.toFixed(0)} MB in the first minute, ${late.toFixed(0)} MB in the second (target: within ${TARGETS.growth}×)`,
  );
  return percent < TARGETS.percent && Math.max(...waits) < TARGETS.statusMs && late / early <= TARGETS.growth;
}

export async function machines(): Promise<boolean> {
  const sshd = await startSshd();
  return withServers(MACHINES, (servers) =>
    withWindow((app, page) => measure(app, page, servers), { settings: sshd.settings }),
  ).finally(sshd.stop);
}
