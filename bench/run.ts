// One `true`, from request to result: Tandem's `run` over HTTP, against tmux's three commands chained in one client.
import { execFileSync } from 'node:child_process';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { median } from './measure.ts';
import { TMUX } from './peers.ts';
import { withTandem } from './tandem.ts';

const ROUNDS = 7;
const CALLS = 100;
const TARGET = 2;

async function medianMs(call: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let index = 0; index < CALLS; index++) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  return median(times);
}

export function run(): Promise<boolean> {
  return withTandem('serve', async ({ owner, env }) => {
    const { block_id } = await owner.post('panes', { view: 'agent' });
    const body = JSON.stringify({ agent_block_id: block_id, command: 'true' });
    const options = {
      method: 'POST',
      agent: new Agent({ keepAlive: true }),
      headers: { 'X-AuthKey': owner.credential },
    };
    const viaTandem = async () => {
      const answer: any = await new Promise((resolve, reject) => {
        request(`${owner.origin}/api/v1/ptyshell/run`, options, (response) => resolve(json(response)))
          .on('error', reject)
          .end(body);
      });
      if (answer.exit_code !== 0) throw new Error(`run answered ${JSON.stringify(answer)}`);
    };

    // A shell times tmux's client, because starting a process from this one would cost tmux milliseconds more.
    const tmux = [TMUX, '-S', join(env.HOME!, 'tmux.sock'), '-f', '/dev/null'];
    const loop = `for ((n = 0; n < ${CALLS}; n++)); do
      start=$EPOCHREALTIME
      "$@" send-keys 'true; ${TMUX} wait-for -S ran' Enter \\; wait-for ran \\; capture-pane -p > /dev/null || exit
      echo $start $EPOCHREALTIME
    done`;
    const viaTmux = () => {
      const lines = execFileSync('bash', ['-c', loop, 'bash', ...tmux], { env, encoding: 'utf8' })
        .trim()
        .split('\n');
      return median(
        lines.map((line) => line.split(' ').map(Number)).map(([start, end]) => (end! - start!) * 1000),
      );
    };

    execFileSync(tmux[0]!, [...tmux.slice(1), 'new', '-d', '-x', '200', '-y', '25'], { env });
    try {
      // The first round of each warms it up.
      const rounds: [number, number][] = [];
      for (let round = 0; round <= ROUNDS; round++) rounds.push([await medianMs(viaTandem), viaTmux()]);
      const [ours, theirs] = [0, 1].map((side) => median(rounds.slice(1).map((times) => times[side]!))) as [
        number,
        number,
      ];
      console.log(
        `Medians of ${ROUNDS} interleaved rounds of ${CALLS}: Tandem ${ours.toFixed(2)} ms, tmux ${theirs.toFixed(2)} ms`,
      );
      console.log(`Tandem is ${(theirs / ours).toFixed(1)}× as fast (target: ${TARGET}×)`);
      return theirs / ours >= TARGET;
    } finally {
      options.agent.destroy();
      execFileSync(tmux[0]!, [...tmux.slice(1), 'kill-server'], { env });
    }
  });
}
