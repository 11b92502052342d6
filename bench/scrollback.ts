// The memory of `tandem serve` and its shells with panes that nobody is looking at, each with its scrollback full.
import { setTimeout as sleep } from 'node:timers/promises';
import { fillPanes, overflowLog } from './filled.ts';
import { writeLoad } from './loads.ts';
import { memoryBytes } from './measure.ts';
import { type Env, withTandem } from './tandem.ts';

/** V8 compacts its heap once, up to 40 s after it goes quiet. */
const SETTLE_MS = 45_000;

const CASES = [
  { name: '40 panes of 5,000 lines', panes: 40, lines: 5000, command: overflowLog, targetMb: 247 },
  {
    name: 'One pane of 100,000 lines',
    panes: 1,
    lines: 100_000,
    command: (env: Env) => `head -n 110000 ${writeLoad(env.HOME!, 'coloured').path}`,
    targetMb: 107,
  },
];

export async function scrollback(): Promise<boolean> {
  const met: boolean[] = [];
  // In turn, since two processes at once would each count half of the pages that they share.
  for (const { name, panes, lines, command, targetMb } of CASES)
    met.push(
      await withTandem(
        'serve',
        async ({ owner, env, pid }) => {
          const empty = memoryBytes(pid) / 1e6;
          await fillPanes(owner, panes, command(env));
          await sleep(SETTLE_MS);
          const full = memoryBytes(pid) / 1e6;
          console.log(
            `${name}: ${full.toFixed(0)} MB by PSS (target: ${targetMb} MB), ${(full / empty).toFixed(2)}× the ${empty.toFixed(0)} MB before they opened`,
          );
          return full <= targetMb;
        },
        { settings: { 'terminal.scrollback': lines } },
      ),
    );
  return met.every(Boolean);
}
