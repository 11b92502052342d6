// From starting the process until a prompt is on the display, and the memory then, against an empty Electron window.
// Each start has a colour of its own, which is looked for in the display's pixels.
import { closeSync, mkdirSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withDisplay } from '../e2e/support/display.ts';
import { screenShows, until } from '../test/support/wait.ts';
import { figures, interleaved, median, memoryBytes } from './measure.ts';
import { type Env, reach, ROOT, withElectron, withHome } from './tandem.ts';

const ROUNDS = 7;
const PANES = 50;
const TARGETS = { one: 1.5, many: 2, memory: 1.3 };
/** Before memory is read. */
const SETTLE_MS = 3000;
/** A prompt is taller than this many rows of pixels, so the rest need not be read. */
const ROW_STEP = 12;
const [ROW_BYTES, ROWS] = [1920 * 4, 1200];

const EMPTY_APP = `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 780 })
  .loadURL('data:text/html,<body style="background:rgb(' + process.env.BENCH_COLOUR + ')">'));`;

function shows(framebuffer: string, [red, green, blue]: number[]): boolean {
  const file = openSync(framebuffer, 'r');
  const row = Buffer.alloc(ROW_BYTES);
  try {
    for (let y = 0; y < ROWS; y += ROW_STEP) {
      readSync(file, row, 0, ROW_BYTES, y * ROW_BYTES);
      if (row.includes(Buffer.of(blue!, green!, red!))) return true;
    }
    return false;
  } finally {
    closeSync(file);
  }
}

/** Leaves a data folder with this many panes, each with a screenful and more of output. */
function prepare(env: Env, panes: number): Promise<void> {
  return withElectron([join(ROOT, 'out/main/serve.js')], { ...env, ELECTRON_RUN_AS_NODE: '1' }, async () => {
    const { owner } = await reach(env);
    await owner.post('app/welcome', { show: false });
    for (let count = 0; count < panes; count++) {
      const { block_id } = await owner.post('panes', { view: 'term', focus: true });
      await owner.post(`shells/${block_id}/keys`, { text: 'ls -l /usr/bin | head -200; echo ov""er\r' });
      await screenShows(owner, block_id, 'over\n');
    }
  });
}

async function measure(framebuffer: string, [empty, one, many]: Env[]): Promise<boolean> {
  const emptyApp = join(empty!.HOME!, 'empty');
  mkdirSync(emptyApp);
  writeFileSync(join(emptyApp, 'index.js'), EMPTY_APP);
  writeFileSync(join(emptyApp, 'package.json'), '{ "name": "empty" }');
  await prepare(one!, 1);
  await prepare(many!, PANES);

  let starts = 0;
  const memory = new Map<Env, { Pss: number; Rss: number }[]>();
  const time = (app: string, env: Env) => () => {
    const colour = [250, 3, 100 + ++starts];
    const own = {
      BENCH_COLOUR: colour.join(),
      BENCH_PROMPT: String.raw`\[\e[48;2;${colour.join(';')}m\]    \[\e[m\]$ `,
    };
    const begun = performance.now();
    return withElectron([app], { ...env, ...own }, async ({ pid }) => {
      await until(() => shows(framebuffer, colour), Boolean);
      const took = performance.now() - begun;
      await sleep(env === many ? 0 : SETTLE_MS);
      memory.set(env, [
        ...(memory.get(env) ?? []),
        { Pss: memoryBytes(pid!), Rss: memoryBytes(pid!, 'Rss') },
      ]);
      return took;
    });
  };
  const found = await interleaved(
    { empty: time(emptyApp, empty!), 'one pane': time(ROOT, one!), [`${PANES} panes`]: time(ROOT, many!) },
    ROUNDS,
  );
  const [first, restored] = [found['one pane']! / found.empty!, found[`${PANES} panes`]! / found.empty!];
  console.log(`Medians of ${ROUNDS}: ${figures(found, 'ms')}`);
  console.log(
    `One pane: ${first.toFixed(2)}× (target: ${TARGETS.one}×). ${PANES}: ${restored.toFixed(2)}× (target: ${TARGETS.many}×)`,
  );
  const [workingSet] = (['Rss', 'Pss'] as const).map((kind) => {
    const [base, ours] = [empty!, one!].map(
      (env) => median(memory.get(env)!.map((sample) => sample[kind])) / 1e6,
    ) as [number, number];
    const name = kind === 'Rss' ? `Summed working set (target: ${TARGETS.memory}×)` : 'Proportional set';
    console.log(`${name}: ${ours.toFixed(0)} MB against ${base.toFixed(0)} MB, ${(ours / base).toFixed(2)}×`);
    return ours / base;
  });
  return first <= TARGETS.one && restored <= TARGETS.many && workingSet! <= TARGETS.memory;
}

export async function start(): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-display-'));
  let met = false;
  const work = async () => {
    met = await withHome((a) =>
      withHome((b) => withHome((c) => measure(join(folder, 'Xvfb_screen0'), [a, b, c]))),
    );
  };
  await withDisplay(work, ['-fbdir', folder]).finally(() => rmSync(folder, { recursive: true }));
  return met;
}
