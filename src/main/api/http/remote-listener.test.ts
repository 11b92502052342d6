import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Client, pairDevice } from '@test/support/client';
import { FeedReader } from '@test/support/feed-reader';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { loadCertificate } from '../../access/devices/certificate';

const HELLO = '/agentmux/viewer/hello';
const PUBLIC = 'https://tandem.test:8443';

const set = ({ services }: TestTandem, values: Record<string, unknown>) =>
  services.settings.update({ set: values, reset: [] });
const notice = ({ services }: TestTandem) => services.notices.all.find(({ id }) => id === 'remote')?.text;
const portOf = ({ services }: TestTandem) => services.store.instance.record.remotePort;

/** Another program, on a port of loopback. */
async function occupy(wanted = 0) {
  const server = createServer().listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { port: (server.address() as AddressInfo).port, leave: () => server.close() };
}

/** `proxy` calls the listener as a proxy on this machine does. */
async function behindProxy() {
  const tandem = await startTandem({ settings: { 'remote.publicUrl': `${PUBLIC}/` } });
  const offer = await tandem.owner.post('pairing', { grant: 'owner' });
  const proxy = new Client(`http://127.0.0.1:${portOf(tandem)}`);
  const pair = (code: string, headers?: Record<string, string>) =>
    proxy.send('POST', '/agentmux/viewer/pair', { code, device_name: 'A browser' }, headers);
  return { tandem, offer, proxy, pair };
}

test('behind a proxy it speaks plain HTTP to devices alone, at the public origin and no other', async () => {
  const { tandem, offer, proxy, pair } = await behindProxy();
  expect([offer.url, tandem.services.remoteListener.origin]).toEqual([
    `${PUBLIC}/workspace#code=${offer.code}`,
    PUBLIC,
  ]);
  const device = proxy.as((await pair(offer.code)).body.token);
  expect((await proxy.as(tandem.owner.credential).send('GET', HELLO)).status).toBe(401);
  const status = async (headers: Record<string, string>) =>
    (await device.send('GET', HELLO, undefined, headers)).status;

  // A proxy may pass the Host on, drop its port, or put its own.
  for (const Host of ['tandem.test:8443', 'tandem.test', new URL(proxy.origin).host]) {
    expect(await status({ Host, Origin: PUBLIC }), Host).toBe(200);
    for (const Origin of ['https://tandem.test', 'http://tandem.test:8443', `${PUBLIC}0`, 'null'])
      expect(await status({ Host, Origin }), `${Host} ${Origin}`).toBe(403);
  }
  expect(await status({ Origin: proxy.origin })).toBe(200);
  expect(await status({ Host: 'other.test', Origin: PUBLIC, 'X-Forwarded-Host': 'tandem.test' })).toBe(403);
  expect((await tandem.owner.send('GET', HELLO, undefined, { Origin: PUBLIC })).status).toBe(403);
  for (const path of [HELLO, 'panes', '/workspace', '/api/x/unknown']) {
    const answers = await Promise.all([
      device.send('GET', path, undefined, { Host: 'tandem.test:8443', Origin: 'https://other.test' }),
      device.send('GET', path, undefined, { Host: 'other.test', Origin: 'https://other.test' }),
    ]);
    expect(
      answers.map((answer) => answer.status),
      path,
    ).toEqual([403, 403]);
  }

  set(tandem, { 'remote.publicUrl': 'https://moved.test' });
  await expect.poll(() => status({ Host: 'moved.test', Origin: 'https://moved.test' })).toBe(200);
  expect(await status({ Host: 'tandem.test:8443' })).toBe(403);

  set(tandem, { 'remote.publicUrl': '' });
  const { origin, fingerprint } = await tandem.owner.post('pairing');
  expect(origin).toBe(proxy.origin.replace('http', 'https'));
  expect(await new Client(origin, device.credential, fingerprint).get(HELLO)).toMatchObject({
    grant: 'owner',
  });
});

test('behind a proxy, wrong codes count against the sender that the proxy names', async () => {
  const { offer, pair } = await behindProxy();
  const from = async (code: string, chain: string) => (await pair(code, { 'X-Forwarded-For': chain })).status;
  for (let miss = 0; miss < 5; miss++) expect(await from('wrong', `192.0.2.${miss}, 203.0.113.9`)).toBe(401);
  expect([await from(offer.code, '203.0.113.9'), await from(offer.code, '203.0.113.10')]).toEqual([429, 200]);
});

test('with no proxy, X-Forwarded-For is not believed', async () => {
  const { owner } = await startTandem();
  const { origin, fingerprint } = await owner.post('pairing');
  const stranger = new Client(origin, undefined, fingerprint);
  const body = { code: 'wrong', device_name: 'A phone' };
  for (const [miss, status] of [401, 401, 401, 401, 401, 429].entries()) {
    const headers = { 'X-Forwarded-For': `192.0.2.${miss}` };
    expect((await stranger.send('POST', '/agentmux/viewer/pair', body, headers)).status).toBe(status);
  }
});

test('a busy port is named and cuts no stream, and the listener moves there once it is free', async () => {
  const tandem = await startTandem();
  const shell = await tandem.openPane();
  const { client } = await pairDevice(tandem.owner);
  const feed = await FeedReader.open(client, `/agentmux/viewer/terminals/${shell}/feed`);
  const { port, leave } = await occupy();
  set(tandem, { 'remote.port': port });
  await expect.poll(() => notice(tandem)).toMatch(`using port ${port}; end it, or change remote.port`);
  await expect(tandem.owner.post('pairing')).rejects.toThrow(/409.*another program/);
  await tandem.type(shell, 'echo still-$((6*7))\r');
  await feed.carries('still-42');
  feed.close();

  leave();
  await until(
    () => notice(tandem),
    (text) => text === undefined,
  );
  const moved = `https://127.0.0.1:${port}`;
  expect(tandem.services.remoteListener.origin).toBe(moved);
  expect(await new Client(moved, client.credential, client.fingerprint).get(HELLO)).toMatchObject({
    grant: 'view',
  });
});

test("a device's port and certificate last across restarts, even one during which the port was taken", async () => {
  const tandem = await startTandem();
  expect(tandem.services.remoteListener.origin).toBeUndefined();
  const { client } = await pairDevice(tandem.owner);
  const port = portOf(tandem);
  await tandem.stop();
  const { leave } = await occupy(port);
  await tandem.start();
  expect(notice(tandem)).toMatch(`using port ${port}, so paired devices cannot connect`);
  leave();
  await tandem.restart();
  expect([notice(tandem), tandem.services.remoteListener.origin]).toEqual([undefined, client.origin]);
  expect(await client.get(HELLO)).toMatchObject({ grant: 'view' });
});

test("the user's own certificate is taken up and renewed with no restart, and a bad one changes nothing", async () => {
  const tandem = await startTandem();
  const shell = await tandem.openPane();
  const { client } = await pairDevice(tandem.owner);
  const feed = await FeedReader.open(client, `/agentmux/viewer/terminals/${shell}/feed`);
  const [path, next] = [join(tandem.home, 'own.pem'), join(tandem.home, 'next.pem')];
  const first = await loadCertificate(path, () => ['box.test']);
  const second = await loadCertificate(next, () => ['box.test']);
  const status = (fingerprint: string | undefined, Host = 'box.test') =>
    new Client(client.origin, client.credential, fingerprint).send('GET', HELLO, undefined, { Host }).then(
      (answer) => answer.status,
      (error: Error) => error.message,
    );
  expect(await status(client.fingerprint)).toBe(403);

  set(tandem, { 'remote.certificate': '~/own.pem' });
  await expect.poll(() => status(first.fingerprint)).toBe(200);
  writeFileSync(path, first.cert.slice(0, -100));
  await expect(tandem.owner.post('pairing')).rejects.toThrow(/409.*own.pem holds no certificate/);
  expect(await status(first.fingerprint)).toBe(200);

  renameSync(next, path);
  await until(
    () => status(second.fingerprint),
    (found) => found === 200,
  );
  expect((await tandem.owner.post('pairing')).fingerprint).toBe(second.fingerprint);
  await tandem.type(shell, 'echo still-$((6*7))\r');
  await feed.carries('still-42');
  feed.close();
});
