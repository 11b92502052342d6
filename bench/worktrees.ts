// The processor time of the idle desktop app with 20 worktrees, each with a shell and a listening service. Linux only.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commit, makeRepository } from '../test/support/repository/repository.ts';
import { until } from '../test/support/wait.ts';
import { processorMs } from './measure.ts';
import { withTandem } from './tandem.ts';

const COUNT = 20;
/** V8 compacts each process's heap once, up to 40 s after it goes quiet. That is the end of starting, not idling. */
const SETTLE_MS = 45_000;
const MEASURE_MS = 30_000;
const TARGET_PERCENT = 1;
const SERVER = `exec python3 -c 'import os, socket; server = socket.create_server(("127.0.0.1", int(os.environ["PORT"]))); server.accept()'`;

export function worktrees(): Promise<boolean> {
  return withTandem('desktop', async ({ owner, pid, env }) => {
    await owner.post('app/welcome', { show: false });
    const cwd = makeRepository(join(env.HOME!, 'shop'));
    commit(
      cwd,
      'tandem.json',
      JSON.stringify({ setup: 'true', services: { web: SERVER }, checks: { test: 'true' } }),
    );
    for (let made = 0; made < COUNT; made++)
      await owner.post('panes', { view: 'term', cwd, worktree: true, focus: true });
    const { approvals } = await until(
      () => owner.get('approvals'),
      (found) => found.approvals.length > 0,
    );
    await owner.post(`approvals/${approvals[0]!.id}`, { allow: true });
    await until(
      () => owner.get('worktrees'),
      (found) => found.worktrees.filter(({ listening }) => listening.length > 0).length === COUNT,
    );
    await sleep(SETTLE_MS);
    const percent = (100 * (await processorMs(pid, () => sleep(MEASURE_MS)))) / MEASURE_MS;
    console.log(`${COUNT} worktrees: ${percent.toFixed(2)}% of one core (target: under ${TARGET_PERCENT}%)`);
    return percent < TARGET_PERCENT;
  });
}
