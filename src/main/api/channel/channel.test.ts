import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import type { DownMessage, UpMessage } from '@shared/channel';
import { KIB, MIB } from '@shared/limits';
import { stopClock } from '@test/support/clock';
import { startTandem } from '@test/support/tandem';
import { BURST_GAP_MS } from './burst';
import { Channel } from './channel';

const size = { rows: 25, cols: 200 };

/** A page with view 1 attached to a shared shell, and not yet showing. */
async function openPage() {
  const tandem = await startTandem();
  const shared = await tandem.openShared();
  const down: DownMessage[] = [];
  const channel = new Channel(tandem.services, (message) => down.push(structuredClone(message)));
  onTestFinished(() => channel.dispose());
  const up = (message: UpMessage) => channel.receive(message);
  up({ type: 'attach', view: 1, shell: shared.shell });
  const { output } = tandem.shell(shared.shell);
  return {
    ...shared,
    tandem,
    channel,
    down,
    up,
    /** The feed events sent since the last call. */
    take: () => down.splice(0).flatMap((message) => (message.type === 'feed' ? [message.event] : [])),
    print: async (bytes: number) => {
      output.write(Buffer.alloc(bytes, 'x'));
      await nextTurn();
    },
  };
}

test('a page gets the state at once, and again when an agent takes the lease', async () => {
  const { pane, ptyshell, channel, down } = await openPage();
  const stateWith = (leased: boolean) => ({
    state: { panes: { [pane]: { sharedShell: { leased, agentJoined: true } } } },
  });
  expect(down).toMatchObject([stateWith(false)]);
  stopClock();
  await ptyshell('input', { text: '' });
  channel.flush();
  expect(down.at(-1)).toMatchObject(stateWith(true));
});

test('a view gets no more output until it acknowledges what it has', async () => {
  const { up, take, print } = await openPage();
  up({ type: 'show', view: 1, size });
  await print(200 * KIB);
  expect(take().map(({ type }) => type)).toEqual(['snapshot', 'append']);
  await print(10);
  expect(take()).toEqual([]);
  up({ type: 'ack', view: 1, bytes: 200 * KIB });
  expect(take()).toMatchObject([{ type: 'append', data: { length: 10 } }]);
});

test('a view is spared a run of titles, and gets everything else', async () => {
  const { tandem, shell, up, take } = await openPage();
  up({ type: 'show', view: 1, size });
  take();
  const title = (text: string) => `\x1b]0;${text}\x07`;
  const pieces = [title('⠋'), title('⠙'), '\x1b]2;⠹\x1b\\', `${title('⠸')}text`, title('⠼')];
  for (const piece of pieces) {
    tandem.shell(shell).output.write(Buffer.from(piece));
    await nextTurn();
  }
  const sent = take().map((event) => 'data' in event && Buffer.from(event.data).toString());
  expect(sent).toEqual([pieces[0], ...pieces.slice(3)]);
});

test('a hidden view is sent nothing, and catches up when it shows: by a snapshot if it is far behind', async () => {
  const { up, take, print } = await openPage();
  up({ type: 'show', view: 1, size });
  take();
  for (const [bytes, wanted] of [
    [10, ['append']],
    [2 * MIB, ['reset', 'snapshot']],
  ] as const) {
    up({ type: 'hide', view: 1 });
    await print(bytes);
    expect(take()).toEqual([]);
    up({ type: 'show', view: 1, size });
    expect(take().map(({ type }) => type)).toEqual(wanted);
  }
});

test('the focused view sets the one size, and an agent may only once no view shows', async () => {
  const { shell, ptyshell, channel, up } = await openPage();
  up({ type: 'show', view: 1, size: { rows: 10, cols: 50 } });
  up({ type: 'attach', view: 2, shell });
  up({ type: 'show', view: 2, size: { rows: 20, cols: 60 } });
  expect(await ptyshell('screen')).toMatchObject({ rows: 10, cols: 50 });
  up({ type: 'focus', view: 2 });
  expect(await ptyshell('resize', size)).toMatchObject({ resized: false, reason: 'sized_by_view' });
  expect(await ptyshell('screen')).toMatchObject({ rows: 20, cols: 60 });
  channel.dispose();
  expect(await ptyshell('resize', size)).toEqual({ resized: true });
});

test('once a key is dropped so is the rest of its burst, even after the lease has ended', async () => {
  const { tandem, shell, ptyshell, up, down } = await openPage();
  const clock = stopClock();
  await ptyshell('input', { text: '' });
  up({ type: 'input', view: 1, data: '\x1b[<0;1;1M' });
  up({ type: 'input', view: 1, data: 'echo ' });
  await ptyshell('stop');
  up({ type: 'input', view: 1, data: 'second half' });
  clock.advance(BURST_GAP_MS);
  up({ type: 'input', view: 1, data: 'fresh' });
  expect(await tandem.shows(shell, 'fresh')).toBe('$ fresh');
  const refusal = { type: 'refused', view: 1, reason: 'agent_lease' };
  expect(down.filter(({ type }) => type === 'refused')).toEqual([refusal, refusal]);
});

test('Ctrl+C ends a dropped burst', async () => {
  const { ptyshell, up, down } = await openPage();
  stopClock();
  await ptyshell('input', { text: '' });
  for (const data of ['a', '\x03', 'b']) up({ type: 'input', view: 1, data });
  expect(down.filter(({ type }) => type === 'refused')).toHaveLength(1);
});

test('a view is told when its shell is gone, and so is one that attaches afterwards', async () => {
  const { tandem, pane, shell, up, take } = await openPage();
  await tandem.owner.delete(`panes/${pane}`);
  expect(take().at(-1)).toEqual({ type: 'reset', reason: 'gone' });
  up({ type: 'attach', view: 2, shell });
  expect(take()).toEqual([{ type: 'reset', reason: 'gone' }]);
});
