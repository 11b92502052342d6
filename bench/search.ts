// Searching 40 full logs, against `grep -i` over the same bytes, beside a quiet pane.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOG_BYTES } from '../src/shared/limits.ts';
import { until } from '../test/support/wait.ts';
import { interleaved } from './measure.ts';
import { longestWait } from './quiet-pane.ts';
import { withTandem } from './tandem.ts';

const LOGS = Number(process.env.BENCH_LOGS ?? 40);
const TARGET = 10;
const TARGET_MS = 100;
const WORDS = { 'only in the oldest': 'segmentation', 'in none': 'unreachable' };

const PHRASES = [
  'compiling module',
  'request served',
  'test passed',
  'warning: unused variable',
  'error handler set',
];

/** Just under what a log keeps. Every line has colours, as a build's have. */
function logText(first: string): string {
  const lines = [first];
  for (let [index, bytes] = [0, 0]; bytes < LOG_BYTES - 8192; index++) {
    const line = `\x1b[2m12:${index % 60}\x1b[0m \x1b[3${index % 7}m${PHRASES[index % 5]}\x1b[0m src/service/user-${index}.ts in ${index % 997} ms`;
    bytes += line.length + 2;
    lines.push(line);
  }
  return `${lines.join('\n')}\n`;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function search(): Promise<boolean> {
  return withTandem('serve', async ({ owner, env }) => {
    const files: string[] = [];
    const panes: string[] = [];
    for (let index = 0; index < LOGS; index++) {
      const file = join(env.HOME!, `${index}.log`);
      writeFileSync(file, logText(index === 0 ? 'Segmentation fault' : 'Started'));
      const { block_id } = await owner.post('panes', {
        view: 'term',
        command: ['sh', '-c', `cat ${file}; echo Over; cat`],
      });
      await until(
        () => owner.post(`shells/${block_id}/read`, { tail_lines: 1 }),
        ({ content }) => content === 'Over',
      );
      files.push(file);
      panes.unshift(block_id);
    }
    let met = true;
    for (const [where, query] of Object.entries(WORDS)) {
      let [hits, firstAnswerMs] = [0, 0];
      // A pane at a time, as the dialog and the command ask, so that they show hits as they are found.
      const ours = async () => {
        hits = 0;
        for (const block_id of panes) {
          const ms = await timed(
            async () => (hits += (await owner.post('search', { query, block_id })).hits.length),
          );
          if (block_id === panes[0]) firstAnswerMs = ms;
        }
      };
      const grep = () =>
        new Promise((resolve) => execFile('grep', ['-i', query, ...files], { env }, resolve));
      const found = await interleaved({ ours: () => timed(ours), grep: () => timed(grep) });
      if (hits !== (where === 'in none' ? 0 : 1))
        throw new Error(`There were ${hits} hits for a word that is ${where}.`);
      const wait = await longestWait(owner, () => owner.post('search', { query }));
      const ratio = found.ours / found.grep;
      console.log(
        `A word ${where} of ${LOGS} logs: ${found.ours.toFixed(0)} ms, grep ${found.grep.toFixed(0)} ms; ${ratio.toFixed(1)}× (target: at most ${TARGET}×). ` +
          `The first pane's answer after ${firstAnswerMs.toFixed(0)} ms. Longest wait ${wait.toFixed(0)} ms (target: under ${TARGET_MS})`,
      );
      met &&= ratio <= TARGET && wait < TARGET_MS;
    }
    return met;
  });
}
