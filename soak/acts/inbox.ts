// An agent reports questions and results, which the inbox must list once each and in order.
import type { Dice } from '../dice.ts';
import type { Act, Stage } from '../stage.ts';

/** Oldest first, as the phone gets them. */
export async function eventsOf({ phone }: Stage, pane: string) {
  return (await phone.get('inbox')).events.filter(({ block_id }) => block_id === pane).toReversed();
}

/** Opens a pane with some events, of which some are read. Gives the check that they are listed, and no others. */
export async function stakeEvents(
  stage: Stage,
  dice: Dice,
): Promise<{ pane: string; check: () => Promise<void> }> {
  const { ledger } = stage;
  const pane = await stage.open({ view: 'agent' });
  const agent = await stage.agentOf(pane);
  const wanted: { status: string; message: string; read: boolean; waiting: boolean }[] = [];
  const listed = async () =>
    (await eventsOf(stage, pane)).map(({ status, message, read, waiting }) => ({
      status,
      message,
      read,
      waiting,
    }));
  const turns = dice.between(2, 8);
  for (let turn = 1; turn <= turns; turn++) {
    const status = dice.pick(turn < turns ? ['done', 'failed', 'needs_input'] : ['done', 'failed']);
    const message = dice.word();
    await agent.post(`panes/${pane}/status`, { status: 'working' });
    // A question that the agent has left behind needs nobody.
    if (wanted.at(-1)?.waiting) Object.assign(wanted.at(-1)!, { read: true, waiting: false });
    // A hook whose answer was lost reports again.
    for (let times = dice.between(1, 2); times > 0; times--)
      await agent.post(`panes/${pane}/status`, { status, message });
    wanted.push({ status, message, read: false, waiting: status === 'needs_input' });
    ledger.did('events reported');
    await ledger.becomes(16, 'each report is listed once, in order', async () => [await listed(), wanted]);
    if (!dice.oneIn(3)) continue;
    await stage.phone.post('inbox/read', { ids: [(await eventsOf(stage, pane)).at(-1)!.id] });
    wanted.at(-1)!.read = true;
  }
  const ids = async () => (await eventsOf(stage, pane)).map(({ id }) => id);
  const before = await ids();
  const check = async () =>
    ledger.same(
      16,
      'the same events are listed, and the same are read',
      [await ids(), await listed()],
      [before, wanted],
    );
  return { pane, check };
}

export const inbox: Act = async (stage, dice) => {
  const { pane, check } = await stakeEvents(stage, dice);
  await check();
  await stage.close(pane);
  stage.ledger.same(16, 'a closed pane has no events', await eventsOf(stage, pane), []);
};
