// Panes that close, and an app that is killed, with programs running that would rather stay.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../test/support/wait.ts';
import type { Dice } from '../dice.ts';
import { type Act, PROMPT, type Stage } from '../stage.ts';
import { processes, startedWith } from '../system.ts';
import { stakeEvents } from './inbox.ts';

const STRAYS = [
  'sleep 600 &',
  'nohup sleep 600 >/dev/null 2>&1 &',
  '(setsid sleep 600 &) ;',
  `(trap '' HUP TERM; exec setsid sleep 600) &`,
];

/** Leaves some programs in the background, and one in front. */
async function litter(stage: Stage, dice: Dice, pane: string): Promise<void> {
  const strays = dice.shuffle(STRAYS).slice(dice.between(0, STRAYS.length - 1));
  await stage.type(pane, `${strays.join(' ')} sleep 601\r`);
  await until(
    () => startedWith('TANDEM_PANE', pane).filter(({ name }) => name === 'sleep'),
    (found) => found.length === strays.length + 1,
  );
  stage.ledger.did('programs left running', strays.length + 1);
}

export const strays: Act = async (stage, dice) => {
  const pane = await stage.open({ view: 'term', durable: dice.oneIn(3) });
  await litter(stage, dice, pane);
  await stage.close(pane);
};

/** `kill -9` during a flood, while panes open and a durable shell counts. */
export const kill: Act = async (stage, dice) => {
  const { app, ledger, owner } = stage;
  const [littered, durable, shared] = await Promise.all([
    stage.open({ view: 'term' }),
    stage.open({ view: 'term', durable: true }),
    stage.openShared(),
  ]);
  await litter(stage, dice, littered);
  const events = await stakeEvents(stage, dice);
  const stop = dice.word();
  await stage.type(durable, `i=0; until [ -e ${stop} ]; do echo n$((++i)); sleep 0.05; done; echo last$i\r`);
  await stage.shows(durable, /^n1$/m);
  await stage.type(shared.shell_id, 'yes flood\r');
  // Only what was answered before the kill is owed.
  const owed = [stage.front, stage.flooded, littered, durable, shared.pane];
  const doomed = [littered, shared.pane, stage.front].flatMap((pane) => startedWith('TANDEM_PANE', pane));
  const opening = Array.from({ length: 3 }, () =>
    dice
      .dawdle(600)
      .then(async () => owed.push((await owner.post('panes', { view: 'term', focus: false })).block_id)),
  );
  const opened = Promise.allSettled(opening);
  await dice.dawdle(600);
  await app.end('SIGKILL');
  await opened;
  ledger.did('apps killed');

  await app.start();
  stage.rendererKills = [];
  await ledger.becomes(7, 'the start after a crash ends what was left', async () => [
    processes().filter(({ pid }) => doomed.some((one) => one.pid === pid)),
    [],
  ]);
  const back: string[] = (await stage.owner.get('panes')).panes.map((pane: any) => pane.block_id);
  ledger.same(
    11,
    'every pane comes back',
    owed.filter((pane) => !back.includes(pane)),
    [],
  );
  await events.check();
  const { shell_id } = await shared.agent.post('ptyshell/create', {});
  ledger.holds(1, 'a shell that an earlier run left is replaced', shell_id !== shared.shell_id, shell_id);
  const { commands } = await stage.owner.get(`shells/${littered}/commands`);
  const guessed = commands.filter(({ exit_code }: any) => typeof exit_code === 'number');
  ledger.same(10, 'a command cut off by a crash has no exit code', guessed, []);

  writeFileSync(join(app.home, stop), '');
  const last = Number(/\nlast(\d+)/.exec(await stage.shows(durable, /\nlast\d+\n/))![1]);
  const { lines } = await stage.owner.get(`shells/${durable}/screen?scrollback=5000`);
  ledger.same(
    4,
    'a durable shell loses and repeats no line across a crash',
    lines.filter((line: string) => /^n\d+$/.test(line)),
    Array.from({ length: last }, (_, index) => `n${index + 1}`),
  );
  await stage.shows(stage.front, PROMPT);
  await stage.show(stage.front);
  await Promise.all(
    back.filter((pane) => pane !== stage.front && pane !== stage.flooded).map((pane) => stage.close(pane)),
  );
};
