import { on } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type Client, pairDevice } from '@test/support/client';
import { livenessOf, startEngine } from '@test/support/machines/engine';
import { startTandem } from '@test/support/tandem';
import { ToolSocket } from '@test/support/tool-instances/socket';
import { MAX_TOOL_INSTANCES } from './tool-instances';

const PROMPT = /[$#] $/;

async function withInstance(fields: object = {}) {
  const engine = await startEngine();
  onTestFinished(async () => {
    await engine.stop();
  });
  const name = await engine.start();
  const tandem = await startTandem({ env: engine.env });
  // Unit tests have no built pages.
  mkdirSync(join(tandem.options.build, 'renderer'));
  writeFileSync(join(tandem.options.build, 'renderer/tools.html'), '"{{data}}"');
  const { id } = await tandem.owner.post('tool-instances', {
    name: 'Web',
    connection: `docker://${name}`,
    ...fields,
  });
  const open = async (client = tandem.owner) => {
    const socket = new ToolSocket(client, id);
    await socket.shows(PROMPT);
    return socket;
  };
  return { engine, name, tandem, id, open };
}

test('twenty sockets are twenty shells, each with its own size, and each ends with its socket', async () => {
  const { engine, name, open } = await withInstance();
  const sockets = await Promise.all(Array.from({ length: 20 }, () => open()));
  const pids = await Promise.all(
    sockets.map(async (one, index) => {
      one.socket.send('not JSON');
      one.socket.send(JSON.stringify({ type: 'resize', cols: 100 + index, rows: 30 }));
      one.type(
        `until [ "$(stty size)" = "30 ${100 + index}" ]; do sleep 0.1; done; echo "is-$((${index})) é $$."\r`,
      );
      return (await one.shows(/is-\d+ \S+ (\d+)\./))[1]!;
    }),
  );
  expect(sockets.map(({ output }) => output.match(/is-\d+ é/g))).toEqual(
    sockets.map((_, index) => [`is-${index} é`]),
  );
  expect(sockets[0]!.messages).toEqual([{ type: 'status', status: 'connected' }]);
  expect(new Set(pids).size).toBe(20);

  sockets[0]!.socket.terminate();
  await expect.poll(() => engine.exec(name, livenessOf(pids[0]!))).toBe('gone\n');
  sockets[1]!.type('exit 3\r');
  await sockets[1]!.closed;
  expect(sockets[1]!.messages.at(-1)).toEqual({ type: 'status', status: 'exited', exit_code: 3 });
  expect(await engine.exec(name, livenessOf(pids[2]!))).toBe('alive\n');
});

test('a key is pressed by its name, as the program asks, and an unknown name ends nothing', async () => {
  const { owner } = await startTandem();
  const one = new ToolSocket(
    owner,
    (await owner.post('tool-instances', { name: 'A', connection: 'local' })).id,
  );
  await one.shows(PROMPT);
  one.type(`printf '\\e[?1h'; echo read""y; cat -v\r`);
  await one.shows(/ready/);
  for (const key of ['warp', 'up']) one.socket.send(JSON.stringify({ type: 'key', key }));
  await one.shows(/\^\[OA/);
  expect(one.messages.at(-1)).toEqual({ type: 'invalid', message: expect.stringContaining('"warp"') });
});

test('a reader that pauses loses nothing', async () => {
  const { tandem } = await withInstance();
  const { id } = await tandem.owner.post('tool-instances', { name: 'Here', connection: 'local' });
  const one = new ToolSocket(tandem.owner, id);
  await one.shows(PROMPT);
  one.type('seq 1000000; echo en""d\r');
  one.socket.pause();
  setTimeout(() => one.socket.resume(), 300);
  // Only the end is searched. Going through megabytes at every poll would starve the instance, which shares this thread.
  let end = '';
  for await (const [frame] of on(one.socket, 'message'))
    if (/\nend\r/.test((end = end.slice(-10) + frame))) break;
  const numbers = one.output
    .slice(one.output.search(/\b1\r\n2\r\n/))
    .split('\r\n')
    .slice(0, 1_000_000);
  expect(numbers.findIndex((line, index) => line !== String(index + 1))).toBe(-1);
});

test('a stopped container closes its terminals and says why, and a new one is an error', async () => {
  const { engine, name, tandem, id, open } = await withInstance();
  const first = await open();
  await engine.kill(name);
  await first.closed;
  expect(first.messages.at(-1)).toMatchObject({
    status: 'exited',
    message: expect.stringContaining('has stopped'),
  });
  const second = new ToolSocket(tandem.owner, id);
  await second.closed;
  expect(second.messages).toEqual([
    { type: 'status', status: 'error', message: expect.stringContaining('is not running') },
  ]);
});

test('the page and the socket give 401, 403 and 404 alike, on both listeners', async () => {
  const { tandem, id } = await withInstance({ name: '</script>' });
  const { owner } = tandem;
  const [mine, other] = [await pairDevice(owner, 'view'), await pairDevice(owner, 'type')];
  await owner.patch(`tool-instances/${id}`, { device_id: mine.id });
  const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
  const cases: [Client, string, number, Record<string, string>?][] = [
    [owner, id, 200],
    [mine.client, id, 200],
    [owner.as(undefined), id, 401],
    [owner.as(undefined), 'unknown', 401],
    [mine.client.as(owner.credential), id, 401],
    [other.client, id, 403],
    [agent, id, 403],
    [owner, id, 403, { Origin: 'http://other.test' }],
    [owner, id, 403, { Origin: 'http://other.test', Host: 'other.test' }],
    [mine.client, id, 403, { Origin: 'https://other.test' }],
    [owner, 'unknown', 404],
    [mine.client, 'unknown', 404],
  ];
  for (const [index, [client, which, status, headers]] of cases.entries()) {
    const page = await client.send('GET', `/tool-instances/${which}/terminal`, undefined, headers);
    const socket = await new ToolSocket(client, which, headers).status;
    expect([page.status, socket], `case ${index}`).toEqual([status, status === 200 ? 101 : status]);
  }
  const { body } = await mine.client.send('GET', '/tool-instances');
  expect([body.includes('<'), JSON.parse(body).instances[0].name]).toEqual([false, '</script>']);
  expect(JSON.parse((await other.client.send('GET', '/tool-instances')).body)).toEqual({ instances: [] });
  expect(
    (await owner.send('GET', 'panes', undefined, { Connection: 'Upgrade', Upgrade: 'h2c' })).status,
  ).toBe(200);
});

test('the cookie opens tool instances and nothing else, and a link works once', async () => {
  const { tandem, id } = await withInstance();
  const stranger = tandem.owner.as(undefined);
  const ticket = (await tandem.owner.post(`tool-instances/${id}/link`)).url.split('#ticket=')[1];
  const cookies = (await stranger.send('POST', '/tool-instances/cookie', { ticket })).headers['set-cookie']!;
  expect(cookies.map((cookie) => cookie.replace(/^[^;]*; /, ''))).toEqual([
    'Path=/tool-instances; HttpOnly; SameSite=Strict',
    'Path=/ws/tool-instances; HttpOnly; SameSite=Strict',
  ]);
  expect((await stranger.send('POST', '/tool-instances/cookie', { ticket })).status).toBe(401);
  const Cookie = cookies[0]!.split(';')[0]!;
  const statusOf = async (client: Client, path: string) =>
    (await client.send('GET', path, undefined, { Cookie })).status;
  const remote = (await pairDevice(tandem.owner)).client.as(undefined);
  expect(await new ToolSocket(stranger, id, { Cookie }).status).toBe(101);
  expect([
    await statusOf(stranger, '/tool-instances'),
    await statusOf(stranger, 'tool-instances'),
    await statusOf(stranger, '/tool-instances?/../api/v1/panes'),
    await statusOf(stranger, '/tool-instances/../api/v1/panes'),
    await statusOf(stranger.as(Cookie.split('=')[1]), 'panes'),
    await statusOf(remote, '/tool-instances'),
  ]).toEqual([200, 401, 200, 401, 401, 401]);
});

test('taking an instance back, revoking its device or removing it ends its terminals at once', async () => {
  const { tandem, id, open } = await withInstance();
  const { owner } = tandem;
  const device = await pairDevice(owner);
  const endings = [
    ['not been handed', () => owner.patch(`tool-instances/${id}`, { device_id: '' })],
    ['revoked', () => owner.delete(`devices/${device.id}`)],
  ] as const;
  for (const [why, end] of endings) {
    await owner.patch(`tool-instances/${id}`, { device_id: device.id });
    const socket = await open(device.client);
    await end();
    await socket.closed;
    expect(socket.messages.at(-1)).toMatchObject({ status: 'error', message: expect.stringContaining(why) });
  }
  await tandem.restart();
  expect(await tandem.owner.get('tool-instances')).toMatchObject({
    instances: [{ id, name: 'Web', device_id: null }],
  });
  const socket = await open();
  await tandem.owner.delete(`tool-instances/${id}`);
  await socket.closed;
  expect(tandem.rows('SELECT * FROM tool_instances')).toEqual([]);
});

test('bad input names its field, and there is a limit', async () => {
  const { owner, services } = await startTandem();
  const add = async (fields: object) => {
    const { status, body } = await owner.send('POST', 'tool-instances', {
      name: 'A',
      connection: 'local',
      ...fields,
    });
    return `${status} ${body.error}`;
  };
  expect(await add({ name: ' ' })).toMatch(/^400 name/);
  expect(await add({ connection: 'docker://a b' })).toMatch(/^400 connection/);
  expect(await add({ device_id: 'none' })).toMatch(/^400 device_id/);
  for (let count = 1; count < MAX_TOOL_INSTANCES; count++)
    services.toolInstances.add({ name: 'A', connection: 'local' });
  expect([await add({}), await add({})]).toEqual(['201 undefined', expect.stringMatching(/^409/)]);
});
