import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { CHECK_IN_MS, KEY_PROTOCOL, POST_CHARS, SOCKET_PROTOCOL } from '@shared/link';
import { type Client, pairDevice } from '@test/support/client';
import { startTandem } from '@test/support/tandem';
import { DEVICE_STREAMS, RATES } from '../../access/quotas';

let pages = 0;

/** Gives the status of a refusal, or else the socket. */
async function connect({ origin, credential }: Client, headers = {}, query = '') {
  const address = `${origin.replace('http', 'ws')}/ws/channel/${String(++pages).padStart(16, '0')}${query}`;
  const protocols = [SOCKET_PROTOCOL, KEY_PROTOCOL + (credential ?? '')];
  // The remote listener's certificate is its own.
  const socket = new WebSocket(address, protocols, { headers, rejectUnauthorized: false });
  onTestFinished(() => socket.terminate());
  const messages: any[] = [];
  socket
    .on('error', () => undefined)
    .on('message', (frame: Buffer) => messages.push(JSON.parse(String(frame))));
  const status = await Promise.race([
    once(socket, 'message').then(() => 101),
    once(socket, 'unexpected-response').then(([, response]) => response.statusCode as number),
  ]);
  let from = 0;
  const post = (...sent: object[]) => {
    const pieces = sent.map((message) => ({ text: JSON.stringify(message) }));
    socket.send(JSON.stringify({ stream: messages[0].stream, from, pieces }));
    from += sent.length;
  };
  const answers = () => messages.filter(({ type }) => type === 'answer').map(({ answer }) => answer);
  return { status, socket, messages, post, answers };
}

const hello = (id: number) => ({ type: 'call', id, operation: 'viewer.hello', input: {} });

test('an upgrade meets the checks of a request, on both listeners', async () => {
  const tandem = await startTandem();
  const { client: remote } = await pairDevice(tandem.owner, 'owner');
  const { client: watcher } = await pairDevice(tandem.owner, 'view');
  const status = async (...offer: Parameters<typeof connect>) => (await connect(...offer)).status;
  for (const client of [tandem.owner, remote]) {
    expect(await status(client, { Origin: client.origin })).toBe(101);
    expect(await status(client, { Origin: 'https://elsewhere.example' })).toBe(403);
    expect(await status(client, { Host: 'elsewhere.example' })).toBe(403);
    expect(await status(client.as('wrong'))).toBe(401);
    expect(await status(client.as(''), {}, `?token=${client.credential}`)).toBe(401);
    expect(await status(client, {}, '?kind=other')).toBe(400);
  }
  expect(await status(remote.as(tandem.owner.credential))).toBe(401);
  expect(await status(tandem.agent(await tandem.openPane({ view: 'agent' })))).toBe(403);
  expect(await status(watcher)).toBe(403);
});

test('the answer to an upgrade does not repeat the token', async () => {
  const { socket } = await connect((await startTandem()).owner);
  expect(socket.protocol).toBe(SOCKET_PROTOCOL);
});

test("a socket takes one of its device's places for streams, until it closes", async () => {
  const { client } = await pairDevice((await startTandem()).owner, 'owner');
  const first = await connect(client);
  for (let open = 1; open < DEVICE_STREAMS; open++) await connect(client);
  expect((await connect(client)).status).toBe(429);
  first.socket.close();
  await expect.poll(async () => (await connect(client)).status).toBe(101);
});

test('a device over its rate has its posts held back, and loses none', async () => {
  const tandem = await startTandem();
  const { id, client } = await pairDevice(tandem.owner, 'owner');
  const { post, messages } = await connect(client);
  const admit = vi.spyOn(tandem.services.quotas, 'admitRequest');
  expect(() => {
    for (;;) tandem.services.quotas.admitRequest({ kind: 'device', id: id as never }, '');
  }).toThrow('slow down');
  admit.mockClear();
  const posts = RATES.workspace.perSecond;
  for (let count = 0; count < posts; count++) post({ type: 'answered', id: 0 });
  await expect.poll(() => messages.findLast(({ type }) => type === 'pulse')?.received).toBe(posts);
  expect(admit.mock.results.filter(({ type }) => type === 'return')).toHaveLength(posts);
});

test('each call in a post counts as a request', async () => {
  const tandem = await startTandem();
  const { post, answers } = await connect((await pairDevice(tandem.owner, 'owner')).client);
  const admit = vi.spyOn(tandem.services.quotas, 'admitRequest');
  post(hello(1), hello(2), hello(3));
  await expect.poll(answers).toHaveLength(3);
  expect(admit).toHaveBeenCalledTimes(1 + 3);
});

test.each([
  ['is not JSON', '{'],
  ['is too large', ' '.repeat(4 * POST_CHARS + 1)],
  ['is for another stream', JSON.stringify({ stream: 'other', from: 0, pieces: [] })],
])('a frame that %s ends the socket', async (_what, frame) => {
  const { socket } = await connect((await startTandem()).owner);
  socket.send(frame);
  await expect.poll(() => socket.readyState).toBe(WebSocket.CLOSED);
});

test("a device's page that has stopped checking in is dropped", async () => {
  const { client } = await pairDevice((await startTandem()).owner, 'owner');
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const { socket, post, answers } = await connect(client);
  const index = timers.mock.calls.findIndex(([, ms]) => ms === 2.5 * CHECK_IN_MS);
  const refresh = vi.spyOn(timers.mock.results[index]!.value, 'refresh');
  post(hello(1));
  await expect.poll(answers).toHaveLength(1);
  expect(refresh).toHaveBeenCalledOnce();
  timers.mock.calls[index]![0]();
  await expect.poll(() => socket.readyState).toBe(WebSocket.CLOSED);
});
