// When the remote listener is open, who keeps a place on it, and what is left of a device that pairs again.
import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHECK_IN_MS } from '@shared/link';
import { Client, pairDevice } from '@test/support/client';
import { stopClock } from '@test/support/clock';
import { FeedReader } from '@test/support/feed-reader';
import { TestPage } from '@test/support/page';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { MAX_CONNECTIONS } from '../../api/http/connection-limit';
import { UNNEEDED_MS } from '../../api/http/remote-listener';

const PAIR = '/agentmux/viewer/pair';
const HELLO = '/agentmux/viewer/hello';

const listens = ({ services }: TestTandem) => services.remoteListener.origin !== undefined;
/** Any change of settings makes the listener look at itself, as its timer does. */
const recheck = ({ services }: TestTandem) =>
  services.settings.update({ set: { 'font.size': services.settings.values['font.size'] + 1 }, reset: [] });

/** As `tandem login` and a browser do. */
async function login({ owner }: TestTandem): Promise<string> {
  const { code } = await owner.post('pairing', { grant: 'owner', local: true });
  return (await owner.as(undefined).post(PAIR, { code, device_name: 'Browser' })).token;
}

test('a browser that signed in on loopback opens no remote listener, and a phone does', async () => {
  const tandem = await startTandem();
  const token = await login(tandem);
  await tandem.restart();
  expect(await tandem.owner.as(token).get(HELLO)).toMatchObject({ grant: 'owner' });
  expect(listens(tandem)).toBe(false);

  const phone = await pairDevice(tandem.owner);
  await tandem.restart();
  expect(await phone.client.get(HELLO)).toMatchObject({ grant: 'view' });
  await tandem.owner.delete(`devices/${phone.id}`);
  await tandem.restart();
  expect(listens(tandem)).toBe(false);
});

test('the listener closes once the last phone has had time to learn that it was revoked', async () => {
  const tandem = await startTandem();
  const clock = stopClock();
  const { id, client } = await pairDevice(tandem.owner);
  clock.advance(UNNEEDED_MS);
  await tandem.owner.delete(`devices/${id}`);
  recheck(tandem);
  expect((await client.send('GET', HELLO)).status).toBe(401);
  clock.advance(UNNEEDED_MS);
  recheck(tandem);
  await expect.poll(() => listens(tandem)).toBe(false);
  await expect(client.get(HELLO)).rejects.toThrow('ECONNREFUSED');
  expect(await (await pairDevice(tandem.owner)).client.get(HELLO)).toMatchObject({ grant: 'view' });
});

test('the listener stays for a code that is waiting, and closes after one that nobody used', async () => {
  const tandem = await startTandem();
  const clock = stopClock();
  const { origin, fingerprint } = await tandem.owner.post('pairing');
  const afterAWhile = async () => {
    recheck(tandem);
    await tandem.owner.get('devices');
    clock.advance(UNNEEDED_MS);
    recheck(tandem);
  };
  await afterAWhile();
  expect((await new Client(origin, undefined, fingerprint).send('GET', HELLO)).status).toBe(401);
  await tandem.owner.delete('pairing');
  await afterAWhile();
  await expect.poll(() => listens(tandem)).toBe(false);
});

test('a device from an earlier release keeps the listener open until it calls on loopback', async () => {
  const tandem = await startTandem();
  const token = await login(tandem);
  tandem.services.store.database.run('UPDATE devices SET remote = NULL');
  await tandem.restart();
  expect(listens(tandem)).toBe(true);
  await tandem.owner.as(token).get(HELLO);
  await tandem.restart();
  expect(listens(tandem)).toBe(false);
});

test('a phone that pairs again has one entry, keeps its tool instance, and is shut out by one revocation', async () => {
  const { owner } = await startTandem();
  const first = await pairDevice(owner);
  const tool = await owner.post('tool-instances', { name: 'Box', connection: 'local', device_id: first.id });
  const given = await first.client.send('POST', '/tool-instances/cookie', {});
  const Cookie = given.headers['set-cookie']![0]!.split(';')[0]!;

  const { code } = await owner.post('pairing', { grant: 'type' });
  const { device_id } = await first.client.post(PAIR, { code, device_name: 'A phone (view)', replace: true });
  expect((await owner.get('devices')).devices).toMatchObject([{ device_id, name: 'A phone (view)' }]);
  expect(JSON.stringify(await owner.get('tool-instances'))).toContain(device_id);

  await owner.delete(`devices/${device_id}`);
  const page = `/tool-instances/${tool.id}/terminal`;
  expect((await first.client.as(undefined).send('GET', page, undefined, { Cookie })).status).toBe(401);
  expect((await first.client.send('GET', HELLO)).status).toBe(401);
});

test('a wrong code replaces nothing', async () => {
  const { client } = await pairDevice((await startTandem()).owner);
  expect((await client.send('POST', PAIR, { code: 'A', device_name: 'A', replace: true })).status).toBe(401);
  expect(await client.get(HELLO)).toMatchObject({ grant: 'view' });
});

test('devices that ask for the same name can be told apart', async () => {
  const tandem = await startTandem();
  for (let count = 0; count < 3; count++) await login(tandem);
  expect(tandem.services.devices.all.map(({ name }) => name)).toEqual([
    'Browser',
    'Browser (2)',
    'Browser (3)',
  ]);
});

test('a phone that stops checking in stops showing as watching', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  const { id, client } = await pairDevice(tandem.owner);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const page = await TestPage.open(client);
  await page.send({ type: 'watch', view: 1, shell: pane });
  const watchers = () => tandem.services.state().watchers[pane] ?? [];
  for (let turn = 0; turn < 4; turn++) {
    vi.advanceTimersByTime(CHECK_IN_MS);
    await page.send();
  }
  expect(watchers()).toEqual([id]);
  vi.advanceTimersByTime(4 * CHECK_IN_MS);
  vi.useRealTimers();
  await expect.poll(watchers).toEqual([]);
});

test('idle connections give way to a phone, and cut none of its streams', async () => {
  const tandem = await startTandem();
  const shell = await tandem.openPane();
  const { client } = await pairDevice(tandem.owner);
  const feed = await FeedReader.open(client, `/agentmux/viewer/terminals/${shell}/feed`);
  for (let count = 0; count < MAX_CONNECTIONS; count++) {
    const idle = connect(Number(new URL(client.origin).port), '127.0.0.1');
    onTestFinished(() => void idle.destroy());
    await once(idle, 'connect');
  }
  expect(await client.get(HELLO)).toMatchObject({ grant: 'view' });
  await tandem.type(shell, 'echo still-$((6*7))\r');
  await feed.carries('still-42');
  feed.close();
});
