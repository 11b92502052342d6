// `cat` of a large file, until the screen is current: the log on, and no view.
import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../test/support/wait.ts';
import { endsWith, type Load, LOAD_MB, type LoadName, writeLoad } from './loads.ts';
import { figures, interleaved } from './measure.ts';
import { type Contender, rawPty, tandemPane, tmux, zellij } from './peers.ts';
import { withTandem } from './tandem.ts';

/** Times tmux's speed. */
const TARGETS: Partial<Record<LoadName, number>> = { plain: 2.4, coloured: 4.4, redraw: 1.5 };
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
        const target = TARGETS[name];
        console.log(
          `${name}: ${figures(found, 'MB/s')}; ${ratio.toFixed(2)}× tmux${target ? ` (target: ${target}×)` : ''}`,
        );
        met &&= ratio >= (target ?? 0);
      }
      return met;
    } finally {
      await Promise.all(Object.values(all).map((contender) => contender.close()));
    }
  });
}
