// The processor time of 30 panes that nobody is looking at, while each redraws as an agent does, against detached tmux.
import { setTimeout as sleep } from 'node:timers/promises';
import { SIZE } from './loads.ts';
import { figures, median, ownProcessorMs } from './measure.ts';
import { tmux } from './peers.ts';
import { withTandem } from './tandem.ts';

const PANES = 30;
const ROUNDS = 5;
/** Long enough for the compiler to finish with the code that a frame runs. */
const WARM_UP_MS = 20_000;
const MEASURE_MS = 6000;

/**
 * Draws as Ink does for Claude Code and Gemini CLI: ten times a second, in one write, it erases its last twelve rows
 * and prints them again, and sets its title. Every second a finished line stays above them.
 */
const AGENT = String.raw`
import os, random, time
time.sleep(random.random() / 10)
rule, frame = '─' * ${SIZE.cols - 2}, 0
while True:
    frame += 1
    spin = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'[frame % 10]
    rows = [f'\x1b[2m  ⎿  \x1b[22m\x1b[32m✓\x1b[39m src/server/worker-{frame // 10 + n}.test.ts passed all of its checks \x1b[2m({n + 3} tests)\x1b[22m' for n in range(6)]
    rows += ['', f'\x1b[38;2;215;119;87m{spin} Working…\x1b[39m \x1b[2m(frame {frame} · esc to interrupt)\x1b[22m',
             f'\x1b[90m╭{rule}╮\x1b[39m', '\x1b[90m│\x1b[39m > ' + ' ' * ${SIZE.cols - 5} + '\x1b[90m│\x1b[39m',
             f'\x1b[90m╰{rule}╯\x1b[39m', '\x1b[2m  ? for shortcuts\x1b[22m']
    erase = '\x1b[2K\x1b[1A' * len(rows) + '\x1b[2K\x1b[G' if frame > 1 else ''
    done = f'● Read file {frame} and found nothing to change there\n' if frame % 10 == 0 else ''
    text = '\n'.join(rows)
    os.write(1, f'\x1b[?2026h{erase}{done}{text}\n\x1b[?2026l\x1b]0;{spin} Working\x07'.encode())
    time.sleep(0.1)
`;

const frameOn = (screen: string) => Number(/frame (\d+)/.exec(screen)?.[1] ?? 0);

export function hidden(): Promise<boolean> {
  return withTandem('serve', async ({ owner, env, pid }) => {
    const command = ['python3', '-c', AGENT];
    const server = await tmux(env);
    try {
      let last = '';
      for (let count = 0; count < PANES; count++) {
        last = (await owner.post('panes', { view: 'term', command, ...SIZE })).block_id;
        await server.ask('new-window', ...command);
      }
      const pids = { Tandem: pid, tmux: Number(await server.ask('display', '-p', '#{pid}')) };
      await sleep(WARM_UP_MS);
      const rounds: { Tandem: number; tmux: number }[] = [];
      // Both at once, so that whatever else the machine does falls on them alike.
      for (let round = 0; round < ROUNDS; round++) {
        const before = { Tandem: ownProcessorMs(pids.Tandem), tmux: ownProcessorMs(pids.tmux) };
        await sleep(MEASURE_MS);
        const percent = (who: keyof typeof pids) =>
          (100 * (ownProcessorMs(pids[who]) - before[who])) / MEASURE_MS;
        rounds.push({ Tandem: percent('Tandem'), tmux: percent('tmux') });
      }
      const screens = [(await owner.get(`shells/${last}/screen`)).lines.join('\n'), await server.screen()];
      const due = (WARM_UP_MS + ROUNDS * MEASURE_MS) / 100;
      if (screens.some((screen) => frameOn(screen) < 0.9 * due))
        throw new Error('The panes drew too few frames.');
      const found = {
        Tandem: median(rounds.map((round) => round.Tandem)),
        tmux: median(rounds.map((round) => round.tmux)),
      };
      const ratio = found.Tandem / found.tmux;
      console.log(
        `${PANES} hidden panes: ${figures(found, '% of a core')}; ${ratio.toFixed(2)}× tmux (target: 1×)`,
      );
      return ratio <= 1;
    } finally {
      await server.close();
    }
  });
}
