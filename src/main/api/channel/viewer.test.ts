import { expect, onTestFinished, test } from 'vitest';
import type { PaneId } from '@shared/ids';
import type { ViewerState } from '@shared/viewer';
import { type Client, pairDevice } from '@test/support/client';
import { FeedReader } from '@test/support/feed-reader';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { ViewerStream } from './viewer';

const panesIn = (state: ViewerState) => state.workspaces.flatMap(({ panes }) => panes);

async function watch(client: Client, pane?: PaneId) {
  const stream = await FeedReader.open(client, `/agentmux/viewer/messages${pane ? `?pane=${pane}` : ''}`);
  onTestFinished(() => stream.close());
  const latest = (): ViewerState | undefined =>
    stream.events.findLast(({ type }) => type === 'viewer')?.fields.state;
  const when = async (accept: (state: ViewerState) => unknown) =>
    (await until(latest, (state) => state && accept(state)))!;
  return { stream, when };
}

test('a pane that turns private leaves the stream, and an owner device keeps it', async () => {
  const tandem = await startTandem();
  const [open, secret] = [await tandem.openPane(), await tandem.openPane()];
  const viewer = await watch((await pairDevice(tandem.owner, 'type')).client, secret);
  const owner = await watch((await pairDevice(tandem.owner, 'owner')).client);
  await viewer.when((state) => panesIn(state).some(({ id }) => id === secret));

  await tandem.owner.patch(`panes/${secret}`, { private: true });
  await tandem.owner.patch(`panes/${secret}`, { title: 'payroll' });
  await tandem.owner.patch(`panes/${open}`, { title: 'later' });
  const state = await viewer.when((now) => panesIn(now).some(({ title }) => title === 'later'));
  expect(JSON.stringify(state)).not.toContain(secret);
  expect(JSON.stringify(viewer.stream.events)).not.toContain('payroll');
  await owner.when((now) => panesIn(now).some(({ title }) => title === 'payroll'));
});

test('a change of grant reaches an open stream, and revoking ends it', async () => {
  const tandem = await startTandem();
  const { id, client } = await pairDevice(tandem.owner, 'view');
  const { stream, when } = await watch(client);
  await when(({ grant }) => grant === 'view');
  await tandem.owner.patch(`devices/${id}`, { grant: 'type' });
  await when(({ grant }) => grant === 'type');
  await tandem.owner.delete(`devices/${id}`);
  await stream.ended;
  await expect(watch(client)).rejects.toThrow('401');
});

test('a conversation comes without the draft that is on the desktop, and not at all from a private pane', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent', provider: 'claude' });
  await tandem.owner.patch(`panes/${pane}/conversation`, { draft: 'unsent' });
  const { client } = await pairDevice(tandem.owner, 'type');
  const shown = await watch(client, pane);
  expect((await shown.stream.event('transcript')).fields).toMatchObject({ pane, state: { draft: '' } });

  await tandem.owner.patch(`panes/${pane}`, { private: true });
  const hidden = await watch(client, pane);
  const other = await tandem.openPane();
  await hidden.when((state) => panesIn(state).some(({ id }) => id === other));
  expect(hidden.stream.events.map(({ type }) => type)).not.toContain('transcript');
});

test('nothing queues for a reader with no room: it gets what is current, once', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ command: ['cat'] });
  const sent: any[] = [];
  const sink = { ready: false, send: (message: object) => void sent.push(message), end() {} };
  const stream = new ViewerStream(tandem.services, { kind: 'owner' }, undefined, sink);
  onTestFinished(() => stream.close());
  for (const title of ['one', 'two', 'three']) {
    await tandem.owner.patch(`panes/${pane}`, { title });
    stream.pump();
  }
  expect(sent).toEqual([]);
  sink.ready = true;
  stream.pump();
  stream.pump();
  expect(sent.map(({ state }) => panesIn(state).find(({ id }) => id === pane)?.title)).toEqual(['three']);
});

test("a typing device is told of a password prompt in a terminal's own shell, and answers only that prompt", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({
    command: ['bash', '-c', 'read -rsp "Passphrase: " word; echo "got ${#word}"; exec cat'],
  });
  await tandem.shows(pane, 'Passphrase:');
  const { client } = await pairDevice(tandem.owner, 'type');
  const secretIn = (state: ViewerState) =>
    panesIn(state).find(({ id }) => id === pane)?.terminalSharing?.secret;
  const { when } = await watch(client, pane);
  const { prompt, text } = secretIn(await when(secretIn))!;
  expect(text).toBe('Passphrase:');

  await client.post(`shells/${pane}/secret`, { text: 'hunter2', prompt });
  await when((state) => !secretIn(state));
  expect((await client.send('POST', `shells/${pane}/secret`, { text: 'hunter2', prompt })).status).toBe(409);
  expect(await tandem.shows(pane, 'got 7')).not.toContain('hunter2');
});
