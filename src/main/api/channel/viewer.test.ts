// What a phone page is sent of the state and of a conversation.
import { expect, onTestFinished, test } from 'vitest';
import type { PaneId } from '@shared/ids';
import { BODY_BYTES } from '@shared/limits';
import type { ViewerState } from '@shared/viewer';
import { type Client, pairDevice } from '@test/support/client';
import { TestPage } from '@test/support/page';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { Channel } from './channel';
import { PacedSender } from './paced-sender';

const panesIn = (state: ViewerState) => state.workspaces.flatMap(({ panes }) => panes);

async function follow(client: Client, pane: PaneId) {
  const page = await TestPage.open(client);
  await page.send({ type: 'follow', pane });
  return page;
}

test("a phone's state has these fields and no others", async () => {
  const tandem = await startTandem();
  await tandem.openPane();
  const { state } = await TestPage.open((await pairDevice(tandem.owner, 'owner')).client);
  expect([state, state.workspaces[0], panesIn(state)[0]].map((part) => Object.keys(part!).join(' '))).toEqual(
    [
      'grant hostname home toolInstances workspaces inbox',
      'id name panes',
      'id view title cwd branch provider typedAgent waiting status statusSinceMs statusMessage finished words interrupted dormant changes checks approvals jobs statuses subagents shell sharedShell sharing terminalSharing',
    ],
  );
});

test('a pane that turns private leaves the stream, and an owner device keeps it', async () => {
  const tandem = await startTandem();
  const [open, secret] = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  const viewer = await follow((await pairDevice(tandem.owner, 'type')).client, secret);
  const owner = await TestPage.open((await pairDevice(tandem.owner, 'owner')).client);
  await viewer.when((state) => panesIn(state).some(({ id }) => id === secret));

  await tandem.owner.patch(`panes/${secret}`, { private: true });
  await viewer.call('viewer.hello');
  const patches = viewer.all('patch').length;
  await tandem.owner.patch(`panes/${secret}`, { title: 'payroll' });
  await viewer.call('viewer.hello');
  expect(viewer.all('patch')).toHaveLength(patches);

  await tandem.owner.patch(`panes/${open}`, { title: 'later' });
  const state = await viewer.when((now) => panesIn(now).some(({ title }) => title === 'later'));
  expect(JSON.stringify(state)).not.toContain(secret);
  expect(JSON.stringify(viewer.stream.events)).not.toContain('payroll');
  await owner.when((now) => panesIn(now).some(({ title }) => title === 'payroll'));
});

test('a change of grant ends the stream and the next has the new one, and after revoking there is no next', async () => {
  const tandem = await startTandem();
  const { id, client } = await pairDevice(tandem.owner, 'view');
  const first = await TestPage.open(client);
  await tandem.owner.patch(`devices/${id}`, { grant: 'type' });
  await first.stream.ended;
  const second = await TestPage.open(client);
  expect([first.state.grant, second.state.grant]).toEqual(['view', 'type']);
  await tandem.owner.delete(`devices/${id}`);
  await second.stream.ended;
  await expect(TestPage.open(client)).rejects.toThrow('401');
});

test('a conversation comes without the draft that is on the desktop, and not at all from a private pane', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent', provider: 'claude' });
  const draft = (text: string) => tandem.owner.patch(`panes/${pane}/conversation`, { draft: text });
  await draft('unsent');
  const { client } = await pairDevice(tandem.owner, 'type');
  const shown = await follow(client, pane);
  expect((await shown.stream.event('transcript')).fields).toMatchObject({ pane, state: { draft: '' } });
  await draft('unsent still');
  expect((await shown.stream.event('conversation')).fields.state.draft).toBe('');

  await tandem.owner.patch(`panes/${pane}`, { private: true });
  const hidden = await follow(client, pane);
  await draft('private');
  for (const page of [shown, hidden]) await page.call('viewer.hello');
  expect([shown.all('conversation').length, hidden.all('transcript')]).toEqual([1, []]);
});

test('a phone follows one pane at a time', async () => {
  const tandem = await startTandem();
  const panes = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  const { id, client } = await pairDevice(tandem.owner);
  await (await follow(client, panes[0]!)).send({ type: 'follow', pane: panes[1]! });
  expect(panes.map((pane) => tandem.services.liveState.current.watchers[pane] ?? [])).toEqual([[], [id]]);
});

test('nothing queues for a reader with no room: it gets what is current, once', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  const sent: any[] = [];
  const sink = { ready: false, send: (message: object) => void sent.push(message), end() {} };
  const sender = new PacedSender(sink);
  const reader = { kind: 'phone', hasRoom: () => sink.ready } as const;
  const channel = new Channel(tandem.services, (message) => sender.send(message), { kind: 'owner' }, reader);
  onTestFinished(() => channel.dispose());
  const pump = () => [sender, channel].forEach((each) => each.pump());
  for (const title of ['one', 'two', 'three']) {
    await tandem.owner.patch(`panes/${pane}`, { title });
    channel.receive({ type: 'follow', pane });
    channel.flush();
  }
  expect(sent).toEqual([]);
  sink.ready = true;
  pump();
  pump();
  expect(sent.map(({ type }) => type)).toEqual(['state', 'transcript']);
  expect(panesIn(sent[0].state).find(({ id }) => id === pane)?.title).toBe('three');
});

test("a typing device is told of a password prompt in a terminal's own shell, and answers only that prompt", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({
    command: ['bash', '-c', 'read -rsp "Passphrase: " word; echo "got ${#word}"; exec cat'],
  });
  await tandem.shows(pane, 'Passphrase:');
  const secretIn = (state: ViewerState) =>
    panesIn(state).find(({ id }) => id === pane)?.terminalSharing?.secret;
  const page = await follow((await pairDevice(tandem.owner, 'type')).client, pane);
  const { prompt, text } = secretIn(await page.when(secretIn))!;
  expect(text).toBe('Passphrase:');

  const answer = () => page.call('shells.secret', { id: pane, text: 'hunter2', prompt });
  expect(await answer()).toEqual({ result: {} });
  await page.when((state) => !secretIn(state));
  expect((await answer()).status).toBe(409);
  expect(await tandem.shows(pane, 'got 7')).not.toContain('hunter2');
});

test('large answers that a phone leaves unconfirmed do not pile up, on one page or on several', async () => {
  const tandem = await startTandem();
  const { client } = await pairDevice(tandem.owner);
  const page = await TestPage.open(client);
  const ids = Array.from({ length: 100 }, (_, index) => 1000 + index);
  await page.send(...ids.map((id) => ({ type: 'call', id, operation: 'app.openapi', input: {} }) as const));
  const answers = await until(
    () => page.all('answer'),
    ({ length }) => length === ids.length,
  );
  expect(JSON.stringify(answers).length).toBeLessThan(2 * BODY_BYTES);
  expect([answers[0]!.answer.status, answers.at(-1)!.answer.status]).toEqual([undefined, 429]);
  const other = await TestPage.open(client);
  expect(await other.call('app.openapi')).toMatchObject({
    error: expect.stringContaining('Too many answers'),
  });
});
