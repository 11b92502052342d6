// Another machine is lost in one of several ways, and its panes change before it is found again.
import type { Dice } from '../dice.ts';
import { type Far, GREETING } from '../far.ts';
import { answerOn } from '../project.ts';
import type { Act, Stage } from '../stage.ts';

const isLost = ({ owner, ledger }: Stage) =>
  ledger.becomes(17, 'a machine that has gone is not shown as connected', async () => [
    (await owner.get('machines')).machines.filter(({ state }) => state === 'connected'),
    [],
  ]);

const restart = (signal: 'SIGTERM' | 'SIGKILL') => async (stage: Stage, far: Far) => {
  await far.end(signal);
  await isLost(stage);
  await far.start();
};

const FAULTS: Record<string, (stage: Stage, far: Far, dice: Dice) => Promise<void>> = {
  async 'connections dropped'(_stage, { sshd }, dice) {
    // A second may fall in the middle of signing in again.
    for (let left = dice.between(1, 2); left > 0; left--) {
      sshd.drop();
      await dice.dawdle(300);
    }
  },
  async 'networks down'(stage, { sshd }, dice) {
    sshd.refuse(true);
    sshd.drop();
    await isLost(stage);
    await dice.dawdle(1500);
    sshd.refuse(false);
  },
  quit: restart('SIGTERM'),
  killed: restart('SIGKILL'),
  'removed and added': (_stage, far) => far.addAgain(),
};

export const machine: Act = async (stage, dice) => {
  const { owner, ledger } = stage;
  const far = stage.far!;
  const open = async () => (await far.owner.post('panes', { view: 'term', title: dice.word() })).block_id;
  const forward = async () => (await owner.post(`machines/${far.id}/forward`, { port: far.port })).port;
  const first = await open();
  await far.agrees();
  const [port, id] = [await forward(), far.id];

  const [name, fault] = dice.pick(Object.entries(FAULTS));
  await fault(stage, far, dice);
  ledger.did(`machines: ${name}`);
  const second = await open();
  await far.owner.post(`panes/${second}/status`, { status: 'failed' });
  await far.owner.delete(`panes/${first}`);
  await far.agrees();
  if (far.id === id) ledger.same(17, "a machine's port works again", await answerOn(port), GREETING);
  else ledger.same(7, "a removed machine's port is closed", await answerOn(port), undefined);
  ledger.same(17, "a machine's port leads there", await answerOn(await forward()), GREETING);
  await far.owner.delete(`panes/${second}`);
};
