import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { operationNames, routeOf } from '@shared/api';
import { BODY_BYTES } from '@shared/limits';
import { pairDevice } from '@test/support/client';
import { startTandem } from '@test/support/tandem';

const UPGRADE = {
  Connection: 'Upgrade',
  Upgrade: 'websocket',
  'Sec-WebSocket-Version': '13',
  'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64'),
};

test('a foreign Origin or Host gets 403 on every route of both listeners, upgrade or not', async () => {
  const { owner } = await startTandem();
  const device = (await pairDevice(owner, 'owner')).client;
  const pages = ['/', '/phone', '/assets/a.js', '/ws/unknown'].map((path) => ({ method: 'GET', path }));
  const routes = [...operationNames.map(routeOf), ...pages, { method: 'OPTIONS', path: 'panes' }];
  for (const client of [owner, device]) {
    const { protocol } = new URL(client.origin);
    const foreign: Record<string, string>[] = [
      { Origin: `${protocol}//other.test` },
      { Host: 'other.test', Origin: `${protocol}//other.test` },
    ];
    const variants = foreign.flatMap((headers) => [headers, { ...headers, ...UPGRADE }]);
    for (const { method, path } of routes) {
      const answers = await Promise.all(
        variants.map((headers) => client.send(method, path, undefined, headers)),
      );
      expect(
        answers.map(({ status }) => status),
        `${method} ${client.origin}${path}`,
      ).toEqual([403, 403, 403, 403]);
    }
  }
});

test('the Host must be a loopback name, and an Origin must match it exactly', async () => {
  const { owner } = await startTandem();
  const { port } = new URL(owner.origin);
  const status = async (headers: Record<string, string>) =>
    (await owner.send('GET', 'panes', undefined, headers)).status;
  for (const Host of [`localhost:${port}`, `LOCALHOST:${port}`, `[::1]:${port}`, `127.0.0.1:${port}`]) {
    expect(await status({ Host, Origin: `http://${Host}` }), Host).toBe(200);
  }
  for (const Host of ['localhost.other.test', '127.0.0.1.other.test', 'other.test@localhost']) {
    expect(await status({ Host }), Host).toBe(403);
  }
  for (const Origin of ['null', 'http://127.0.0.1:1', `https://127.0.0.1:${port}`]) {
    expect(await status({ Origin }), Origin).toBe(403);
  }
});

test('bad input gives 400 and one sentence that names the field', async () => {
  const tandem = await startTandem();
  const { pane, shell } = await tandem.openShared();
  const target = { agent_block_id: pane, shell_id: shell };
  const cases: [route: string, body: object | undefined, field: string][] = [
    ['POST panes', {}, 'view'],
    ['POST panes', { view: 'web' }, 'view'],
    ['POST panes', { view: 'term', rows: 1 }, 'rows'],
    ['POST panes', { view: 'term', cols: 1001 }, 'cols'],
    ['POST panes', { view: 'term', rows: 2.5 }, 'rows'],
    ['POST panes', { view: 'term', command: [] }, 'command'],
    ['POST panes', { view: 'term', command: 'ls' }, 'command'],
    ['POST panes', { view: 'term', cwd: '~/missing' }, 'cwd'],
    ['POST panes', { view: 'term', cwd: '/\0' }, 'cwd'],
    [`POST panes/${pane}/status`, { status: 'asleep' }, 'status'],
    [`POST shells/${shell}/keys`, { text: 1 }, 'text'],
    [`GET shells/${shell}/screen?scrollback=many`, undefined, 'scrollback'],
    [`GET shells/${shell}/feed?raw=perhaps`, undefined, 'raw'],
    ['POST ptyshell/create', {}, 'agent_block_id'],
    ['POST ptyshell/status', { ...target, shell_id: null }, 'shell_id'],
    ['POST ptyshell/input', { ...target, text: 'typed', keys: ['enter', 'hyper+x'] }, 'keys'],
    ['POST ptyshell/read', { ...target, since: -1 }, 'since'],
    ['POST ptyshell/screen', { ...target, scrollback: true }, 'scrollback'],
    ['POST pairing', { grant: 'root' }, 'grant'],
    ['POST /agentmux/viewer/pair', { code: 'A', device_name: 'x'.repeat(65) }, 'device_name'],
  ];
  for (const [route, body, field] of cases) {
    const [method, path] = route.split(' ') as [string, string];
    expect
      .soft(await tandem.owner.send(method, path, body), `${route} ${JSON.stringify(body)}`)
      .toMatchObject({
        status: 400,
        body: { error: expect.stringMatching(new RegExp(`^${field}: .*[^.]\\.$`)) },
      });
  }
  expect((await tandem.owner.post('ptyshell/screen', target)).lines[0]).toBe('$');
});

test('a body that is not a JSON object gives 400, and an unknown route or id 404', async () => {
  const { owner } = await startTandem();
  const error = expect.any(String);
  for (const body of ['{', '[]', 'null', 'view=term']) {
    expect(await owner.send('POST', 'panes', body)).toMatchObject({ status: 400, body: { error } });
  }
  for (const path of ['nothing', 'shells/%E0%A4%A/screen', 'shells/unknown/feed']) {
    expect(await owner.send('GET', path)).toMatchObject({ status: 404, body: { error } });
  }
});

test('null means absent, and unknown fields are ignored', async () => {
  const { owner, home } = await startTandem();
  const body = { view: 'agent', title: 'Kept', cwd: null, rows: null, command: null, colour: 'red' };
  const created = await owner.send('POST', 'panes', body);
  expect(created).toMatchObject({ status: 201, body: { cwd: home, status: 'idle', shell_id: null } });
  expect(await owner.patch(`panes/${created.body.block_id}`, { title: null })).toEqual(created.body);
});

test('a body may have 4 MiB, and a larger one gives 413', async () => {
  const { owner } = await startTandem();
  const status = async (bytes: number) =>
    (await owner.send('POST', 'panes', '{"view":"agent"}'.padEnd(bytes))).status;
  expect(await status(BODY_BYTES)).toBe(201);
  expect(await status(BODY_BYTES + 1)).toBe(413);
  expect(await status(4 * BODY_BYTES)).toBe(413);
});

test('the OpenAPI document describes every route', async () => {
  const { owner } = await startTandem();
  const { paths } = await owner.get('openapi.json');
  const described = Object.entries<object>(paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => ({
      method: method.toUpperCase(),
      path: path.replace(/\{(\w+)\}/g, ':$1'),
    })),
  );
  expect(new Set(described)).toEqual(new Set(operationNames.map(routeOf)));
  expect(paths['/api/v1/panes'].post).not.toHaveProperty('x-internal');
  expect(paths['/api/v1/shells/{id}/keys'].post).toMatchObject({
    'x-internal': true,
    parameters: [{ name: 'id', in: 'path', required: true }],
    requestBody: { content: { 'application/json': { schema: { required: ['text'] } } } },
  });
});

test('assets are served with a strict policy, and nothing beside their folder is', async () => {
  const { owner, options } = await startTandem();
  mkdirSync(join(options.build, 'renderer/assets'), { recursive: true });
  for (const file of ['renderer/assets/a.js', 'renderer/b.js']) writeFileSync(join(options.build, file), '1');
  const asset = await owner.as(undefined).send('GET', '/assets/a.js');
  expect(asset.body).toBe('1');
  expect(asset.headers['content-security-policy']).toContain("default-src 'none'");
  expect((await owner.send('GET', '/assets/..%2Fb.js')).status).toBe(404);
});

test('the OpenAPI document is made once, so a device that asks again and again holds up no shell', async () => {
  const { dispatcher } = (await startTandem()).services;
  const call = { caller: { kind: 'owner' }, address: '', signal: new AbortController().signal } as const;
  const ask = () => dispatcher.dispatch('app.openapi', call, () => ({}));
  expect(await ask()).toBe(await ask());
});
