// A pane that is closed and comes back, and output that is erased and must not.
import { until } from '../../test/support/wait.ts';
import { type Act, PROMPT, type Stage } from '../stage.ts';
import { filesHolding } from './secret.ts';

async function commandsWith({ owner }: Stage, word: string): Promise<string[]> {
  const { commands } = await owner.post('history/search', { query: word });
  return commands.map(({ block_id }: any) => block_id);
}

async function echo(stage: Stage, shell: string, word: string): Promise<void> {
  await stage.type(shell, `echo ${word}\r`);
  await stage.shows(shell, new RegExp(`\n${word}\n\\$$`));
}

/** Waits for the fresh shell of a pane that has come back. */
const underLine = (stage: Stage, shell: string) => stage.shows(shell, /──\n\$$/);

export const reopen: Act = async (stage, dice) => {
  const { ledger, owner } = stage;
  const [own, shared] = [dice.word(), dice.word()];
  const pane = await stage.open({ view: 'term', durable: dice.oneIn(3) });
  const drawer = async (): Promise<string> => (await owner.post(`panes/${pane}/drawer`)).shell_id;
  const first = await drawer();
  await stage.shows(first, PROMPT);
  await Promise.all([echo(stage, pane, own), echo(stage, first, shared)]);
  const agent = await stage.agentOf(pane);

  for (let left = dice.between(1, 2); left > 0; left--) {
    ledger.same(12, 'a reopened pane has its id', await stage.closeAndReopen(pane), pane);
    const screens = [await underLine(stage, pane), await underLine(stage, await drawer())];
    const kept = [own, shared].every((word, index) => screens[index]!.includes(`\n${word}\n`));
    ledger.holds(12, "a reopened pane has its output, and its drawer's", kept, screens);
  }
  ledger.same(12, 'a reopened pane has its history', await commandsWith(stage, own), [pane]);
  const { status } = await agent.send('POST', 'ptyshell/create', {});
  ledger.same(12, 'a token from before the close stays dead', status, 401);
  await stage.close(pane);
  await stage.show(stage.front);
};

/** What is erased was printed before a Reopen or not, in tmux or not, while other panes flood. */
export const erase: Act = async (stage, dice) => {
  const { ledger, owner, app } = stage;
  const [erased, later] = [`erased-${dice.word()}`, dice.word()];
  const pane = await stage.open({ view: 'term', durable: dice.oneIn(3) });
  await stage.type(pane, `seq -f ${erased}%g ${dice.between(1, 20_000)}\r`);
  await stage.shows(pane, new RegExp(`\n${erased}\\d+\n\\$$`));
  await until(
    () => filesHolding(app.dataFolder, erased),
    (files) => files.some((path) => path.includes('tandem.db')),
    () => "A shell's output never reached the database.",
  );
  if (dice.oneIn(2)) {
    await stage.closeAndReopen(pane);
    await underLine(stage, pane);
  }
  const viewer = await stage.watch(pane);

  await owner.post(`shells/${pane}/erase`);
  ledger.did('shells erased');
  await ledger.becomes(14, 'no file has what was erased', async () => [
    filesHolding(app.dataFolder, erased),
    [],
  ]);
  ledger.same(14, 'the history has no command that was erased', await commandsWith(stage, erased), []);
  await echo(stage, pane, later);
  await ledger.becomes(14, "a viewer's screen is erased too", async () => [
    await viewer.screen(),
    await stage.lines(pane),
  ]);
  viewer.vanish();

  await stage.closeAndReopen(pane);
  await underLine(stage, pane);
  const shown = (await owner.get(`shells/${pane}/screen?scrollback=5000`)).lines.join('\n');
  ledger.holds(
    14,
    'Reopen brings back only what came after',
    shown.includes(later) && !shown.includes(erased),
    shown,
  );
  await stage.close(pane);
  await stage.show(stage.front);
};
