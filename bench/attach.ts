// From a key to its echo at a bash prompt, in a terminal that runs `tandem attach`, against one that runs tmux.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'node-pty';
import { until } from '../test/support/wait.ts';
import { median, percentile } from './measure.ts';
import { TMUX } from './peers.ts';
import { type Env, ROOT, withTandem } from './tandem.ts';

const KEYS = 1000;
const WARM_UP_KEYS = 200;
/** A fast typist's pace is slower still, and leaves every process asleep as this does. */
const PAUSE_MS = 10;
const TARGET = 2;

async function terminal(file: string, args: string[], env: Env) {
  const pty = spawn(file, args, { rows: 40, cols: 120, env: { ...env, TERM: 'xterm-256color' } });
  let [printed, heard] = ['', (): void => undefined];
  pty.onData((text) => {
    printed += text;
    heard();
  });
  await until(
    () => printed,
    (text) => text.includes('$ '),
  );
  const echo = (key: string): Promise<number> =>
    new Promise((resolve) => {
      const start = performance.now();
      printed = '';
      heard = () => {
        if (printed.includes('q')) resolve(performance.now() - start);
      };
      pty.write(key);
    });
  return { pty, echo, times: [] as number[] };
}

export function attach(): Promise<boolean> {
  return withTandem('serve', async ({ owner, env }) => {
    await owner.post('panes', { view: 'term', title: 'one' });
    const tmux = ['-S', join(env.HOME!, 'tmux'), '-f', '/dev/null'];
    const both = [
      await terminal('node', [join(ROOT, 'bin/tandem.js'), 'attach', '-p', 'one'], env),
      await terminal(TMUX, tmux, env),
    ];
    try {
      for (let key = -WARM_UP_KEYS; key < KEYS; key++)
        for (const { echo, times } of both) {
          await sleep(PAUSE_MS);
          const ms = await echo(key % 20 === 0 ? '\x15q' : 'q');
          if (key >= 0 && key % 20 !== 0) times.push(ms);
        }
    } finally {
      for (const { pty } of both) pty.kill();
      execFileSync(TMUX, [...tmux, 'kill-server']);
    }
    const [ours = [], theirs = []] = both.map(({ times }) => times);
    const describe = (times: number[]) =>
      `median ${median(times).toFixed(2)} ms, p99 ${percentile(times, 99).toFixed(2)} ms`;
    const ratio = median(ours) / median(theirs);
    const version = execFileSync(TMUX, ['-V'], { encoding: 'utf8' }).trim();
    console.log(
      `Tandem: ${describe(ours)}. ${version}: ${describe(theirs)}. ${ratio.toFixed(2)}× (target: at most ${TARGET}×)`,
    );
    return ratio <= TARGET;
  });
}
