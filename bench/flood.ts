// `cat` of a large file, until the screen is current: the log on, and no view.
import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/wait.ts';
import { endsWith, type Load, LOAD_MB, writeLoad } from './loads.ts';
import { figures, interleaved } from './measure.ts';
import { type Contender, rawPty, tandemPane, tmux, zellij } from './peers.ts';
import { withTandem } from './tandem.ts';

const TARGET = 1.3;
/** So that one's late work, such as storing its log, falls in nobody's time. */
const REST_MS = 500;

export function flood(): Promise<boolean> {
  return withTandem('serve', async (running) => {
    const { env } = running;
    const bell = join(env.HOME!, 'bell');
    execFileSync('mkfifo', [bell]);
    const all = {
      Tandem: await tandemPane(running),
      tmux: await tmux(env),
      Zellij: await zellij(env),
      'raw PTY': rawPty(env),
    };
    let runs = 0;
    // The shell says when `cat` has ended, so that nobody is asked for its screen before then.
    const speed = (contender: Contender, load: Load) => async () => {
      await sleep(REST_MS);
      const last = `over ${++runs}`;
      const start = performance.now();
      await Promise.all([readFile(bell), contender.type(`cat ${load.path}; echo ${last}; : >${bell}\r`)]);
      await until(
        () => contender.screen(),
        (screen) => endsWith(screen, load, last),
      );
      return LOAD_MB / ((performance.now() - start) / 1000);
    };
    try {
      let met = true;
      for (const name of ['plain', 'coloured', 'cjk', 'redraw'] as const) {
        const load = writeLoad(env.HOME!, name);
        const found = await interleaved(
          Object.fromEntries(Object.entries(all).map(([who, contender]) => [who, speed(contender, load)])),
        );
        const ratio = found.Tandem! / found.tmux!;
        const judged = name === 'plain' || name === 'coloured';
        console.log(
          `${name}: ${figures(found, 'MB/s')}; ${ratio.toFixed(2)}× tmux${judged ? ` (target: ${TARGET}×)` : ''}`,
        );
        met &&= !judged || ratio >= TARGET;
      }
      return met;
    } finally {
      await Promise.all(Object.values(all).map((contender) => contender.close()));
    }
  });
}
