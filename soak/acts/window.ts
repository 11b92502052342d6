// Acts that use the window, which only one can do at a time.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/wait.ts';
import type { Dice } from '../dice.ts';
import { type Act, PROMPT, type Stage } from '../stage.ts';
import { family } from '../system.ts';
import { floodOf } from './output.ts';

/** The app closes a window that crashes more than five times in a minute. */
const CRASHES_PER_MINUTE = 4;
/** Those that tmux answers too, by the last letter of the answer. */
const QUERIES = { n: '\\e[5n', R: '\\e[6n', c: '\\e[c' };

/** Has a program ask its terminal, and keep all that comes in up to a full stop. Gives the function that ends it. */
async function ask(stage: Stage, dice: Dice, pane: string): Promise<() => Promise<void>> {
  const asked = Array.from({ length: dice.between(1, 12) }, () => dice.pick(Object.entries(QUERIES)));
  const file = dice.word();
  const print = `printf '${asked.map(([, query]) => query).join('')}as''ked'`;
  const keep = `read -rd . got; stty sane; printf '\\n'; printf %s. "$got" > ${file}`;
  await stage.type(pane, `clear; stty raw -echo; ${print}; ${keep}\r`);
  await stage.shows(pane, 'asked');
  stage.ledger.did('terminal queries', asked.length);
  return async () => {
    await stage.show(pane);
    // From the window, so that it comes after any answer that the view has sent.
    await stage.app.inspector.type('.');
    const got = await until(
      () => stage.read(file),
      Boolean,
      () => 'A key typed in the window never arrived.',
    );
    const answers = got.replaceAll(/\x1b\[[?\d;]*/g, '');
    stage.ledger.same(
      3,
      'each query gets one answer',
      answers,
      `${asked.map(([letter]) => letter).join('')}.`,
    );
    await stage.shows(pane, PROMPT);
  };
}

/** Queries with the window showing or coming later, with or without a phone, in tmux or not. */
export const queries: Act = async (stage, dice) => {
  const pane = await stage.open({ view: 'term', durable: dice.oneIn(3) });
  if (dice.oneIn(2)) await stage.show(pane);
  const viewer = dice.oneIn(2) ? await stage.watch(pane) : undefined;
  const finish = await ask(stage, dice, pane);
  await finish();
  if (viewer) await stage.seeOut(viewer, pane);
  await stage.show(stage.front);
  await stage.close(pane);
};

/** An agent sizes its shell, a phone watches, the drawer shows it, and the drawer goes. */
export const sizes: Act = async (stage, dice) => {
  const { owner, ledger } = stage;
  const { pane, agent, shell_id } = await stage.openShared();
  const size = { rows: dice.between(60, 90), cols: dice.between(40, 200) };
  const resize = () => agent.post('ptyshell/resize', { shell_id, ...size });
  const ptySize = async () => (await agent.post('ptyshell/run', { command: 'stty size' })).output;
  ledger.same(6, 'an agent may size a shell that no view shows', await resize(), { resized: true });
  const viewer = await stage.watch(shell_id);
  ledger.same(6, 'watching never resizes', await ptySize(), `${size.rows} ${size.cols}`);

  await owner.patch(`panes/${pane}`, { drawer_open: true });
  await owner.post(`panes/${pane}/focus`);
  await ledger.becomes(6, 'a view that shows sets the size', async () => {
    const drawn = (await stage.app.inspector.drawn(shell_id))?.length;
    const rows = Number.parseInt(await ptySize());
    return [
      { rows, changed: rows !== size.rows },
      { rows: drawn, changed: true },
    ];
  });
  ledger.same(6, "an agent cannot overrule a view's size", (await resize()).reason, 'sized_by_view');

  await stage.show(stage.front);
  await ledger.becomes(6, 'with no view, the last explicit size stands', async () => [
    await ptySize(),
    `${size.rows} ${size.cols}`,
  ]);
  await stage.seeOut(viewer, shell_id);
  await stage.close(pane);
};

/** A flood in the pane that shows, and in a durable one beside it that then closes. */
export const split: Act = async (stage, dice) => {
  const pane = await stage.open({ view: 'term', durable: dice.oneIn(2) });
  await stage.owner.post(`panes/${pane}/move`, { target: stage.front, edge: dice.pick(['right', 'bottom']) });
  const word = dice.word();
  for (const shell of [stage.front, pane])
    await stage.type(shell, `${floodOf(dice.between(5000, 15_000))}; echo ${word}\r`);
  stage.ledger.did('floods in the window', 2);
  for (const shell of [pane, stage.front]) {
    await stage.shows(shell, `\n${word}\n$`);
    await stage.show(shell);
  }
  await stage.close(pane);
  await stage.show(stage.front);
};

/** The renderer is killed under a program that has asked queries, which the new page must not answer again. */
export const rendererCrash: Act = async (stage, dice) => {
  const { app, ledger, rendererKills } = stage;
  await sleep(Math.max(0, (rendererKills.at(-CRASHES_PER_MINUTE) ?? 0) + 60_000 - Date.now()));
  const finish = await ask(stage, dice, stage.front);
  const renderer = await app.inspector.rendererPid();
  if (!family(app.pid).some(({ pid }) => pid === renderer))
    throw new Error(`The app has no renderer ${renderer}.`);
  await dice.dawdle(200);
  process.kill(renderer, 'SIGKILL');
  rendererKills.push(Date.now());
  ledger.did('renderers killed');
  await until(
    () => app.inspector.rendererPid(),
    (pid) => pid !== 0 && pid !== renderer,
    () => 'The window did not come back.',
  );
  await finish();
};
