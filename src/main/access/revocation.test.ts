// Each way of losing access ends what the caller has open. The page-state signal is silenced in all of these tests.
import { expect, test, vi } from 'vitest';
import { MIB } from '@shared/limits';
import { type Client, pairDevice } from '@test/support/client';
import { install, route } from '@test/support/extensions/folder';
import { FeedReader } from '@test/support/feed-reader';
import { answerNext, withBox } from '@test/support/machines/on-box';
import { BOX } from '@test/support/machines/sshd';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { ToolSocket } from '@test/support/tool-instances/socket';
import { until } from '@test/support/wait';

function silenced(tandem: TestTandem): TestTandem {
  vi.spyOn(tandem.services.changed, 'emit').mockImplementation(() => undefined);
  return tandem;
}

/** Resolves once the wait is under way. */
async function startWait(tandem: TestTandem, client: Client, pane: string) {
  const reading = vi.spyOn(tandem.services.access, 'reading');
  const answer = client.send('POST', `shells/${pane}/wait`, { until: 'exit', timeout_ms: 600_000 });
  await until(() => reading.mock.calls.length, Boolean);
  return { status: answer.then(({ status }) => status) };
}

/** A download that cannot finish until it is read, of a file that `pane` alone has been sent. */
async function startDownload(tandem: TestTandem, client: Client, pane?: string) {
  const { id } = await tandem.owner.post('attachments/upload?name=a.bin', '\0'.repeat(24 * MIB));
  const sendIn = (to: string) => tandem.services.store.attachments.noteUse(id, to as never);
  if (pane) sendIn(pane);
  const response = await client.open('GET', `attachments/${id}/original`);
  return { sendIn, isCut: () => expect(response.toArray()).rejects.toThrow('aborted') };
}

async function withDevice(grant: 'view' | 'owner') {
  const tandem = silenced(await startTandem());
  const pane = await tandem.openPane({ command: ['cat'] });
  return { tandem, owner: tandem.owner, pane, ...(await pairDevice(tandem.owner, grant)) };
}

const channelOf = (client: Client, kind: string) =>
  FeedReader.open(client, `channel/${'0'.repeat(16)}?kind=${kind}`);

test.each([
  ['revoked', 401, (owner: Client, id: string) => owner.delete(`devices/${id}`)],
  ['narrowed', 403, (owner: Client, id: string) => owner.patch(`devices/${id}`, { grant: 'view' })],
])('a device that is %s loses its feed, channel, socket, wait and download', async (_how, status, change) => {
  const { tandem, owner, pane, id, client } = await withDevice('owner');
  await owner.patch(`panes/${pane}`, { private: true });
  const socket = new ToolSocket(
    client,
    (await owner.post('tool-instances', { name: 'A', connection: 'local' })).id,
  );
  await socket.shows(/\$ $/);
  const streams = [
    await FeedReader.open(client, `shells/${pane}/feed`),
    await channelOf(client, 'workspace'),
  ];
  const wait = await startWait(tandem, client, pane);
  const download = await startDownload(tandem, client, pane);
  await change(owner, id);
  expect(await wait.status).toBe(status);
  await Promise.all([...streams.map(({ ended }) => ended), socket.closed, download.isCut()]);
});

test.each([
  ['made private', (owner: Client, pane: string) => owner.patch(`panes/${pane}`, { private: true })],
  ['closed', (owner: Client, pane: string) => owner.delete(`panes/${pane}`)],
])("a pane that is %s ends a device's feed and its view on the channel", async (_how, change) => {
  const { owner, pane, client } = await withDevice('view');
  const feed = await FeedReader.open(client, `/agentmux/viewer/terminals/${pane}/feed`);
  const channel = await channelOf(client, 'phone');
  const { stream } = (await channel.event('open')).fields;
  const pieces = [{ text: JSON.stringify({ type: 'watch', view: 1, shell: pane }) }];
  await client.post(`channel/${'0'.repeat(16)}`, { stream, from: 0, pieces });
  await channel.event('feed');
  await change(owner, pane);
  await feed.ended;
  const told = () =>
    channel.events.filter(({ type }) => type === 'watching').map(({ fields }) => fields.live);
  await expect.poll(told, { timeout: 10_000 }).toEqual([true, false]);
});

test('a download ends when its pane becomes private, or when its file is first sent in a private pane', async () => {
  for (const sentFirst of [true, false]) {
    const { tandem, owner, pane, client } = await withDevice('view');
    const download = await startDownload(tandem, client, sentFirst ? pane : undefined);
    await owner.patch(`panes/${pane}`, { private: true });
    if (!sentFirst) download.sendIn(pane);
    await download.isCut();
  }
});

type Team = { owner: Client; own: string; other: string; elsewhere: { workspace_id: string } };

test.each<[string, number, (team: Team) => Promise<unknown>]>([
  ['the pane is made private', 404, ({ owner, other }) => owner.patch(`panes/${other}`, { private: true })],
  ['the pane moves away', 404, ({ owner, other, elsewhere }) => owner.post(`panes/${other}/move`, elsewhere)],
  ['its own pane moves', 404, ({ owner, own, elsewhere }) => owner.post(`panes/${own}/move`, elsewhere)],
  ['its own pane closes', 404, ({ owner, own }) => owner.delete(`panes/${own}`)],
  ['it is no longer a teammate', 403, ({ owner, own }) => owner.patch(`panes/${own}`, { teammate: false })],
])("an agent's wait on another pane ends when %s", async (_cause, status, change) => {
  const tandem = silenced(await startTandem());
  const { owner } = tandem;
  const [own, other] = [
    await tandem.openPane({ view: 'agent' }),
    await tandem.openPane({ command: ['cat'] }),
  ];
  const { workspace_id } = await owner.post('workspaces', { folder: '/usr' });
  await owner.patch(`panes/${own}`, { teammate: true });
  const wait = await startWait(tandem, tandem.agent(own), other);
  await change({ owner, own, other, elsewhere: { workspace_id } });
  expect(await wait.status).toBe(status);
});

test("an agent's wait outlasts a move within its workspace, and ends with the workspace's teamwork", async () => {
  const tandem = silenced(await startTandem());
  const { owner } = tandem;
  const [own, other] = [
    await tandem.openPane({ view: 'agent' }),
    await tandem.openPane({ command: ['cat'] }),
  ];
  const workspace = `workspaces/${tandem.services.workspaces.active.id}`;
  await owner.patch(workspace, { teamwork: true });
  const wait = await startWait(tandem, tandem.agent(own), other);
  await owner.post(`panes/${other}/move`, { target: own, edge: 'right' });
  await owner.patch(workspace, { teamwork: false });
  expect(await wait.status).toBe(403);
});

test("withdrawing consent ends an agent's command on that host", async () => {
  const { tandem, agent, pane } = await withBox();
  silenced(tandem);
  const [{ shell_id }] = await Promise.all([
    agent.post('ptyshell/create', { connection: BOX }),
    answerNext(tandem, { allow: true }),
  ]);
  const running = agent.send('POST', 'ptyshell/run', { command: 'echo be""gun; sleep 999' });
  await tandem.shows(shell_id, 'begun');
  await tandem.owner.post('conn/revoke', { block_id: pane, connection: BOX });
  expect((await running).status).toBe(403);
});

test.each([
  ['removed', (owner: Client, id: string) => owner.delete(`tool-instances/${id}`)],
  ['taken back', (owner: Client, id: string) => owner.patch(`tool-instances/${id}`, { device_id: '' })],
])('a tool instance that is %s closes its socket', async (_how, change) => {
  const { owner, id: device_id, client } = await withDevice('view');
  const { id } = await owner.post('tool-instances', { name: 'A', connection: 'local', device_id });
  const socket = new ToolSocket(client, id);
  await socket.shows(/\$ $/);
  await change(owner, id);
  await socket.closed;
});

test("an extension's feed ends with its reader's pane, and with the extension", async () => {
  const { tandem, owner, pane, client } = await withDevice('view');
  await install(tandem, route('/shell', 'tandem.openShell()', { also: ['view', 'agent'] }));
  const open = (reader: Client) => FeedReader.open(reader, '/api/x/notes/shell');
  const [agents, devices] = [await open(tandem.agent(pane)), await open(client)];
  await owner.delete(`panes/${pane}`);
  await agents.ended;
  await tandem.services.extensions.switch('notes', false);
  await devices.ended;
});

test('a setting that takes away the address that a device uses ends its feed', async () => {
  const { owner, pane, client } = await withDevice('view');
  const feed = await FeedReader.open(client, `/agentmux/viewer/terminals/${pane}/feed`);
  await owner.patch('settings', { set: { 'remote.publicUrl': 'https://tandem.test' } });
  await feed.ended;
});

test("a program's title and a pane's status check no open stream again", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  const { client } = await pairDevice(tandem.owner);
  await tandem.type(pane, String.raw`read -r; printf '\e]0;Busy\a'; read -r` + '\r');
  await tandem.shows(pane, /read -r\n?$/);
  await FeedReader.open(client, `/agentmux/viewer/terminals/${pane}/feed`);
  await expect.poll(() => tandem.services.panes.get(pane).record.running).toBeTruthy();
  const sees = vi.spyOn(tandem.services.access, 'sees');
  const rechecks = vi.fn();
  tandem.services.rights.changed.on(rechecks);
  await tandem.type(pane, '\r');
  await tandem.owner.post(`panes/${pane}/status`, { status: 'working' });
  await expect.poll(async () => (await tandem.owner.get('panes')).panes[0]!.title).toBe('Busy');
  expect(rechecks).not.toHaveBeenCalled();
  expect(sees.mock.calls.filter(([{ kind }]) => kind === 'device')).toEqual([]);
});
