// Each limit over real HTTP, just under and just over. The clock stands still unless a test moves it.
import { once } from 'node:events';
import { type ClientRequest, type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DeviceId } from '@shared/ids';
import { BODY_BYTES, MIB } from '@shared/limits';
import { type Answer, type Client, pairDevice } from '@test/support/client';
import { FeedReader } from '@test/support/feed-reader';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { STALL_MS } from '../api/http/streams';
import type { Caller } from './credentials';
import {
  ALL_ARRIVING_BYTES,
  ALL_STREAMS,
  DEVICE_ARRIVING_BYTES,
  DEVICE_STREAMS,
  PHONE_UPLOAD_BYTES,
  RATES,
  STRANGER_BODY_BYTES,
  STREAM_TENURE_MS,
} from './quotas';

const HELLO = '/agentmux/viewer/hello';
const phonePage = () => `channel/${crypto.randomUUID()}?kind=phone`;

async function start(alsoFake: ('setInterval' | 'clearInterval')[] = []) {
  vi.useFakeTimers({ toFake: ['performance', ...alsoFake] });
  onTestFinished(() => void vi.useRealTimers());
  const tandem = await startTandem();
  const { quotas } = tandem.services;
  /** On the local listener, which counts it alike and needs no handshake. */
  const device = async (grant = 'view') => {
    const paired = await pairDevice(tandem.owner, grant);
    const id = DeviceId.parse(paired.id);
    const caller: Caller = { kind: 'device', id };
    return { id, caller, client: tandem.owner.as(paired.client.credential), remote: paired.client };
  };
  const spend = (caller: Caller, requests: number, address = '') => {
    for (let count = 0; count < requests; count++) quotas.admitRequest(caller, address);
  };
  return { tandem, quotas, device, spend };
}

const status = async (client: Client, path = HELLO) => (await client.send('GET', path)).status;

function expectTooOften(answer: Answer, says: string, seconds = 1): void {
  expect(answer).toMatchObject({
    status: 429,
    headers: { 'retry-after': String(seconds) },
    body: { error: expect.stringContaining(says) },
  });
}

/** A POST whose body is still to be written. With no length it is chunked. */
function begin(client: Client, path: string, length?: number): ClientRequest {
  const headers = {
    'X-AuthKey': client.credential ?? '',
    Connection: 'keep-alive',
    ...(length && { 'Content-Length': length }),
  };
  const sending = request(client.origin + path, { method: 'POST', headers, agent: false });
  onTestFinished(() => void sending.on('error', () => undefined).destroy());
  sending.flushHeaders();
  return sending;
}

async function answerTo(sending: ClientRequest): Promise<Answer> {
  const [response] = (await once(sending, 'response')) as [IncomingMessage];
  return { status: response.statusCode!, headers: response.headers, body: await json(response) };
}

test.each([
  ['type', RATES.phone],
  ['owner', RATES.workspace],
])('a device with the %s grant has a burst, and then a steady rate', async (grant, { burst, perSecond }) => {
  const { tandem, device, spend } = await start();
  const [busy, other] = [await device(grant), await device(grant)];
  for (const room of [burst, perSecond]) {
    spend(busy.caller, room - 1);
    expect(await status(busy.remote)).toBe(200);
    expectTooOften(await busy.remote.send('GET', HELLO), 'This device');
    expect([await status(other.remote), await status(tandem.owner)]).toEqual([200, 200]);
    vi.advanceTimersByTime(1000);
  }
});

test("devices share a rate, which binds neither the owner's key nor an agent", async () => {
  const { tandem, device, spend } = await start();
  const [first, second, third] = [await device('owner'), await device('owner'), await device()];
  spend(first.caller, RATES.workspace.burst);
  spend(second.caller, RATES.devices.burst - RATES.workspace.burst - 1);
  expect(await status(third.client)).toBe(200);
  expectTooOften(await third.client.send('GET', HELLO), 'Devices are together');
  const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
  expect([await status(tandem.owner), await status(agent, 'agent-tools')]).toEqual([200, 200]);
});

test("strangers have a rate for each address and one for all, and cannot use up a device's", async () => {
  const { tandem, device, spend } = await start();
  const { client, remote } = await device();
  const stranger: Caller = { kind: 'anonymous' };
  vi.advanceTimersByTime(1000);
  spend(stranger, RATES.address.burst - 1, 'remote 127.0.0.1');
  expect(await status(remote.as('wrong'))).toBe(401);
  for (const path of [HELLO, '/phone', '/api/x/none'])
    expectTooOften(await remote.as(undefined).send('GET', path), 'This address');

  for (let left = RATES.strangers.burst - RATES.address.burst - 1; left > 0; left--)
    spend(stranger, 1, `${left}`);
  expect(await status(client.as(undefined))).toBe(401);
  expectTooOften(await client.as(undefined).send('GET', HELLO), 'Unpaired callers');
  expect([await status(remote), await status(tandem.owner)]).toEqual([200, 200]);
});

test("a device's streams of both kinds are counted, and an old one gives way to a new one", async () => {
  const { tandem, device } = await start();
  const feed = `/agentmux/viewer/terminals/${await tandem.openPane({ command: ['cat'] })}/feed`;
  const [{ client }, other] = [await device(), await device()];
  const oldest = await FeedReader.open(client, feed);
  vi.advanceTimersByTime(10_000);
  const rest = await Promise.all(
    Array.from({ length: DEVICE_STREAMS - 1 }, (_, index) =>
      FeedReader.open(client, index % 2 ? feed : phonePage()),
    ),
  );
  for (const path of [feed, phonePage()]) expectTooOften(await client.send('GET', path), 'This device', 50);
  expect([await status(client), await status(other.client, feed)]).toEqual([200, 200]);

  rest[0]!.close();
  await until(
    () => client.open('GET', feed),
    ({ statusCode }) => statusCode === 200,
  );
  vi.advanceTimersByTime(STREAM_TENURE_MS - 10_000);
  await FeedReader.open(client, feed);
  await oldest.ended;
  expectTooOften(await client.send('GET', feed), 'This device', 10);
});

test('when all places are taken, only a device that has not been heard from loses one', async () => {
  const { quotas, device } = await start();
  const [late, vanished] = [await device(), await device()];
  const present = [await device(), await device(), await device(), await device()];
  const evicted = vi.fn<() => void>();
  for (let count = 0; count < ALL_STREAMS - 1; count++) quotas.admitStream(present[count % 4]!.id, evicted);
  const abandoned = await FeedReader.open(vanished.client, phonePage());
  vi.advanceTimersByTime(STREAM_TENURE_MS - 1000);
  for (const { client } of present) await client.get(HELLO);
  expectTooOften(await late.client.send('GET', phonePage()), 'Devices already have');
  vi.advanceTimersByTime(1000);
  await FeedReader.open(late.client, phonePage());
  await abandoned.ended;
  expect(evicted).not.toHaveBeenCalled();
});

test('a device that stops reading is dropped, and no longer shown as watching', async () => {
  const { tandem, device } = await start(['setInterval', 'clearInterval']);
  const pane = await tandem.openPane({ command: ['cat'] });
  const { id, client } = await device();
  const { output } = tandem.shell(pane);
  const opened = vi.spyOn(output, 'openFeed');
  (await FeedReader.open(client, `/agentmux/viewer/terminals/${pane}/feed`)).pause();
  // More than any socket holds, without the time that a shell would take to print it.
  opened.mock.calls[0]![0].send({ type: 'append', offset: 0, data: Buffer.alloc(32 * MIB) });
  const watchers = () => tandem.services.state().watchers[pane];
  vi.advanceTimersByTime(STALL_MS - 1);
  await client.get(HELLO);
  expect(watchers()).toEqual([id]);
  vi.advanceTimersByTime(1);
  await until(watchers, (ids) => ids?.length === 0);
});

test("a body over its caller's limit is refused, before it is sent if its length is known", async () => {
  const { tandem, device } = await start();
  const { client } = await device();
  for (const [caller, path, limit, under] of [
    [tandem.owner.as(undefined), '/agentmux/viewer/pair', STRANGER_BODY_BYTES, 401],
    [client, '/api/v1/attachments/describe', BODY_BYTES, 200],
  ] as const) {
    const body = JSON.stringify({ code: 'wrong', device_name: 'A', attachments: [] }).padEnd(limit);
    expect((await caller.send('POST', path, body)).status).toBe(under);
    expect((await answerTo(begin(caller, path, limit + 1))).status).toBe(413);
    const chunked = begin(caller, path);
    chunked.write(`${body} `);
    expect(await answerTo(chunked)).toMatchObject({
      status: 413,
      body: { error: expect.stringContaining('than 4 ') },
    });
  }
});

test('bodies that are arriving at once are bounded for a device and for all', async () => {
  const { quotas, device } = await start();
  const [{ caller, client }, other] = [await device(), await device()];
  const send = (bytes: number) =>
    client.send('POST', 'attachments/describe', '{"attachments":[]}'.padEnd(bytes));
  const own = quotas.holdBody(caller);
  own.add(DEVICE_ARRIVING_BYTES - 100);
  expect((await send(100)).status).toBe(200);
  expectTooOften(await send(101), 'This device');
  own.release();
  quotas.holdBody(other.caller).add(DEVICE_ARRIVING_BYTES - 100);
  for (let held = DEVICE_ARRIVING_BYTES; held < ALL_ARRIVING_BYTES; held += DEVICE_ARRIVING_BYTES)
    quotas.holdBody((await device()).caller).add(DEVICE_ARRIVING_BYTES);
  expectTooOften(await send(101), 'Devices are together');
  expect((await send(100)).status).toBe(200);
});

test('a phone may upload 100 MiB and no more, and its upload ends with its grant', async () => {
  const { tandem, device } = await start();
  const { id, client } = await device('type');
  const path = '/api/v1/attachments/upload?name=raw.bin';
  const full = Buffer.alloc(PHONE_UPLOAD_BYTES);
  expect((await answerTo(begin(client, path, full.length).end(full))).body.bytes).toBe(PHONE_UPLOAD_BYTES);
  const tooLarge = { status: 413, body: { error: 'The file is larger than 100 MiB.' } };
  expect(await answerTo(begin(client, path, full.length + 1))).toMatchObject(tooLarge);
  const chunked = begin(client, path);
  chunked.write(full);
  chunked.write('x');
  expect(await answerTo(chunked)).toMatchObject(tooLarge);

  const storing = vi.spyOn(tandem.services.attachments, 'add');
  const slow = begin(client, path, 2);
  const answer = answerTo(slow);
  slow.write('a');
  await until(() => storing.mock.calls.length, Boolean);
  await tandem.owner.patch(`devices/${id}`, { grant: 'view' });
  expect((await answer).status).toBe(403);
});
