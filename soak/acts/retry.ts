// A turn fails, and is retried by two people at once, while a message waits and a job runs.
import type { Act } from '../stage.ts';
import { startedWith } from '../system.ts';

export const retry: Act = async (stage, dice) => {
  const { ledger, owner, phone, app } = stage;
  const pane = await stage.open({ view: 'agent', provider: 'puppet' });
  const [first, second] = [dice.word(), dice.word()];
  const send = (text: string) =>
    Promise.all(
      [owner, phone].map((from) => from.post(`panes/${pane}/messages`, { text, message_id: text })),
    );
  const status = async () => (await owner.get('panes')).panes.find((one) => one.block_id === pane)?.status;
  const jobs = () => startedWith('TANDEM_PANE', pane).filter(({ name }) => name === 'sleep');

  await send(first);
  let turn = await app.puppet.turn();
  await (await stage.agentOf(pane)).post('shell/create', { cmd: 'exec sleep 600' });
  await ledger.becomes(13, 'a job starts', async () => [jobs().length, 1]);
  const [job] = jobs();
  await send(second);

  let begun = false;
  for (let left = dice.between(1, 3); left > 0; left--) {
    const times = turn.prompt.split(first).length - 1;
    ledger.same(13, 'the agent gets a message once, and not again when it has begun', times, begun ? 0 : 1);
    // An agent whose model fails in the middle of some text drops the message. Once it has called a tool, it keeps it.
    if (dice.oneIn(3)) turn.say('Half an answer. ');
    if (dice.oneIn(3)) {
      turn.update({
        sessionUpdate: 'tool_call',
        toolCallId: `read-${left}`,
        title: 'Read',
        status: 'completed',
      });
      begun = true;
    }
    turn.fail();
    await ledger.becomes(13, 'a failed turn is shown as failed', async () => [await status(), 'failed']);
    const answers = await Promise.all(
      [owner, phone].map((from) => from.send('POST', `panes/${pane}/retry`, {})),
    );
    ledger.same(
      13,
      'of two Retries at once, one acts',
      answers.filter((answer) => answer.status < 300).length,
      1,
    );
    ledger.did('turns retried');
    turn = await app.puppet.turn();
  }
  turn.say('The answer.');
  turn.end();
  turn = await app.puppet.turn();
  ledger.holds(
    13,
    'the queue goes on after a Retry',
    turn.prompt.includes(second) && !turn.prompt.includes(first),
    turn.prompt,
  );
  turn.end();

  await ledger.becomes(13, 'the transcript has each message once', async () => {
    const { entries } = await owner.get(`panes/${pane}/transcript`);
    const sent = entries.filter(({ kind }: any) => kind === 'user').map(({ text }: any) => text);
    return [
      [sent, await status()],
      [[first, second], 'done'],
    ];
  });
  ledger.same(
    13,
    'Retry ends no job',
    jobs().map(({ pid }) => pid),
    [job!.pid],
  );
  await stage.close(pane);
};
