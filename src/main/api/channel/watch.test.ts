// A view that only watches, as a phone's does.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import type { ShellId } from '@shared/ids';
import { KIB, VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import { pairDevice } from '@test/support/client';
import { TestPage } from '@test/support/page';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { DEVICE_STREAMS, RATES } from '../../access/quotas';
import { Channel } from './channel';

async function start(grant = 'view') {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.shows(pane, PROMPT);
  const { id, client } = await pairDevice(tandem.owner, grant);
  const page = await TestPage.open(client);
  const events = (view: number) =>
    page.all('feed').flatMap((feed) => (feed.view === view ? [feed.event] : []));
  /** Gives what the page is told of its request. */
  const watch = async (view: number, shell: ShellId = pane, from?: number) => {
    await page.send({ type: 'watch', view, shell, from });
    return until(() => page.all('watching').find((told) => told.view === view), Boolean);
  };
  const first = async (view: number) => until(() => events(view)[0], Boolean);
  const watchers = () => tandem.services.liveState.current.watchers[pane] ?? [];
  return { tandem, pane, id, client, page, events, watch, first, watchers };
}

test('it is sent a bounded snapshot, or only the bytes that it lacks', async () => {
  const { tandem, pane, page, watch, first } = await start();
  const { output } = tandem.shell(pane);
  output.write(Buffer.from(`${'x'.repeat(70)}\r\n`.repeat(5000)));
  await watch(1);
  const { type, next_offset } = await first(1);
  expect([type, page.stream.events.every(({ bytes }) => bytes.length <= VIEWER_SNAPSHOT_BYTES)]).toEqual([
    'snapshot',
    true,
  ]);
  output.write(Buffer.from('more'));
  await watch(2, pane, next_offset);
  expect(await first(2)).toEqual({ type: 'append', offset: next_offset });
});

test("a device that types is named in the history, and its terminal gets no marks and no program's copy", async () => {
  const { tandem, pane, page, watch } = await start('type');
  await watch(1);
  const text = String.raw`printf '\e]52;c;aGk=\a'; echo sum-$((1+1))`;
  expect(await page.call('viewer.input', { block_id: pane, text, key: 'enter' })).toEqual({
    result: { written: true },
  });
  await page.stream.carries('sum-2');
  const [{ name }] = (await tandem.owner.get('devices')).devices;
  await expect
    .poll(async () => (await tandem.owner.get(`shells/${pane}/commands`)).commands)
    .toMatchObject([{ by: 'device', device_name: name, exit_code: 0 }]);
  await page.call('viewer.hello');
  expect([...page.all('marks'), ...page.all('copy')]).toEqual([]);
});

test('its feed ends at once when the pane turns private, and then the shell is as one that never existed', async () => {
  const { tandem, pane, id, page, events, watch, first, watchers } = await start('type');
  await watch(1);
  await first(1);
  expect(watchers()).toEqual([id]);
  await tandem.owner.patch(`panes/${pane}`, { private: true });
  tandem.shell(pane).output.write(Buffer.from('payroll'));
  await page.send({ type: 'ack', view: 1, bytes: 1 });

  await tandem.owner.patch('extensions/chat-terminal', { enabled: true });
  const privateShell = (await tandem.owner.post('/api/x/chat-terminal/terminal')).id;
  for (const [index, shell] of [pane, privateShell, crypto.randomUUID()].entries())
    expect([await watch(index + 2, shell), events(index + 2)]).toEqual([
      { view: index + 2, live: false },
      [],
    ]);
  expect(page.all('watching').filter(({ view }) => view === 1)).toEqual([
    { view: 1, live: true },
    { view: 1, live: false },
  ]);
  expect(page.stream.bytes.toString()).not.toContain('payroll');
  await tandem.owner.patch(`panes/${pane}`, { private: false });
  expect(watchers()).toEqual([]);
});

test("each counts as one of its device's streams, until it is detached", async () => {
  const { pane, client, page, watch } = await start();
  await page.send(
    ...Array.from(
      { length: DEVICE_STREAMS - 1 },
      (_, view) => ({ type: 'watch', view, shell: pane }) as const,
    ),
  );
  expect(await watch(100)).toMatchObject({
    live: false,
    refusal: expect.stringContaining(`${DEVICE_STREAMS} streams`),
  });
  expect((await client.send('GET', `/agentmux/viewer/terminals/${pane}/feed`)).status).toBe(429);
  await page.send({ type: 'detach', view: 0 });
  expect(await watch(101)).toMatchObject({ live: true });
});

test.each(['watch', 'follow'] as const)(
  "each %s counts against its device's rate, though one post holds them all",
  async (type) => {
    const { page } = await start();
    const message = { type, view: 1, shell: crypto.randomUUID(), pane: crypto.randomUUID() } as never;
    expect((await page.send(...Array.from({ length: 4 * RATES.phone.burst }, () => message))).status).toBe(
      429,
    );
  },
);

test('a page that acknowledges output without reading it is sent no more', async () => {
  const { tandem, pane } = await start();
  let [room, bytes] = [true, 0];
  const channel = new Channel(
    tandem.services,
    (message) =>
      (bytes += message.type === 'feed' && 'data' in message.event ? message.event.data.length : 0),
    { kind: 'owner' },
    { kind: 'phone', hasRoom: () => room },
  );
  onTestFinished(() => channel.dispose());
  channel.receive({ type: 'watch', view: 1, shell: pane });
  await until(() => bytes, Boolean);
  [room, bytes] = [false, 0];
  for (let count = 0; count < 20; count++) {
    tandem.shell(pane).output.write(Buffer.alloc(KIB, 'x'));
    channel.receive({ type: 'ack', view: 1, bytes: 1024 * KIB });
    await nextTurn();
  }
  expect(bytes).toBe(0);
  room = true;
  channel.pump();
  await expect.poll(() => bytes).toBe(20 * KIB);
});
