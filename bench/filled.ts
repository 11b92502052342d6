// Panes that have printed something, for the benchmarks of what they cost afterwards.
import type { Client } from '../test/support/client.ts';
import { screenShows } from '../test/support/wait.ts';
import { SIZE, writeLoad } from './loads.ts';
import { type Env, withServer } from './tandem.ts';

export const SCREENFULS = 'ls -l /usr/bin | head -200';

/** A command that prints more than a log keeps, in coloured lines. */
export const overflowLog = (env: Env) => `head -n 60000 ${writeLoad(env.HOME!, 'coloured').path}`;

/** Opens panes, each in a tab of its own, and runs the command in each. */
export async function fillPanes(owner: Client, count: number, command: string): Promise<void> {
  for (let opened = 0; opened < count; opened++) {
    const { block_id } = await owner.post('panes', { view: 'term', focus: true, ...SIZE });
    await owner.post(`shells/${block_id}/keys`, { text: `${command}; echo ov""er\r` });
    await screenShows(owner, block_id, 'over\n');
  }
}

/** Leaves such panes in a data folder, for the next start. */
export function storePanes(env: Env, count: number, command: string): Promise<void> {
  return withServer(env, async ({ owner }) => {
    await owner.post('app/welcome', { show: false });
    await fillPanes(owner, count, command);
  });
}
