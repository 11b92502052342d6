import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_PANE_SIZE } from '@shared/size';
import { stopClock } from '@test/support/clock';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { ATTEMPTS, PANE_INTERVAL_MS, PUSHES_PER_MINUTE } from './webhook';

interface Received {
  url: string | undefined;
  headers: IncomingHttpHeaders;
  title: string;
  body: string;
}

/** A Tandem whose webhook is a loopback server. */
async function setUp(settings: object = {}) {
  const received: Received[] = [];
  const answer = { status: 200 };
  const server = createServer((request, response) => {
    const { url, headers } = request;
    const title = String(headers.title).replace(/^=\?UTF-8\?B\?(.*)\?=$/, (_, base64: string) =>
      Buffer.from(base64, 'base64').toString(),
    );
    void text(request).then((body) => {
      received.push({ url, headers, title, body });
      response.writeHead(answer.status, { Location: '/elsewhere' }).end('{}');
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const person = { atDesk: false };
  const tandem = await startTandem({
    settings: { 'webhook.url': `http://${host}/topic`, ...settings },
    atDesk: () => person.atDesk,
  });
  const { owner, services } = tandem;
  const clock = stopClock();
  const titles = () => received.map(({ title }) => title);
  const checked = async () => {
    services.changed.emit();
    await setImmediate();
  };
  return {
    tandem,
    person,
    host,
    answer,
    received,
    open: (title: string) => tandem.openPane({ view: 'agent', title }),
    set: (values: object) => owner.patch('settings', { set: values }),
    status: async (pane: string, status: string, message?: string) => {
      await owner.post(`panes/${pane}/status`, { status, message });
      await checked();
    },
    pass: async (ms: number) => {
      clock.advance(ms);
      await checked();
    },
    /** Waits for `count` pushes, then for a test that follows any others, and takes their titles. */
    take: async (count: number) => {
      await until(titles, ({ length }) => length >= count);
      await owner.post('webhook/test');
      const taken = titles().filter((title) => title !== 'A test from Tandem');
      received.length = 0;
      return taken;
    },
  };
}

test('a push names the pane and its workspace in any script, and links to it', async () => {
  const { tandem, open, status, received } = await setUp({ 'webhook.token': 'tk_1' });
  const { id } = tandem.services.workspaces.active;
  await tandem.owner.patch(`workspaces/${id}`, { name: 'café 🚀' });
  const { url } = await tandem.owner.post('pairing', { grant: 'view' });
  const pane = await open('移行 — db');
  await status(pane, 'needs_input');
  await until(() => received.length, Boolean);
  expect(received).toMatchObject([
    {
      url: '/topic',
      title: '移行 — db needs you',
      body: 'In café 🚀',
      headers: {
        authorization: 'Bearer tk_1',
        priority: 'high',
        click: `${new URL(url).origin}/phone#pane=${pane}`,
      },
    },
  ]);
});

test('no text from a terminal, a task or an agent is sent', async () => {
  const { tandem, status, received, take } = await setUp();
  const terminal = await tandem.openPane();
  await tandem.shows(terminal, PROMPT);
  await tandem.type(terminal, String.raw`printf '\e]0;hunter2\a\e]9;hunter2\a'; cat` + '\r');
  await until(() => received.length, Boolean);
  expect(tandem.services.state().panes[terminal]).toMatchObject({
    title: 'hunter2',
    statusMessage: 'hunter2',
  });

  const { lifecycle, workspaces } = tandem.services;
  const pane = { view: 'agent', cwd: tandem.home, size: DEFAULT_PANE_SIZE } as const;
  const open = (fields: object) =>
    lifecycle.open({ ...pane, place: { workspace: workspaces.active.id }, ...fields }).id;
  const tasked = open({ provider: 'claude', prompt: 'Use hunter2' });
  // The rename dialog sends the title back even when it is unchanged.
  await tandem.owner.patch(`panes/${tasked}`, { title: 'Use hunter2 · Claude Code' });
  await status(tasked, 'done', 'hunter2');
  const opened = open({ title: 'hunter2', openedBy: tasked });
  await status(opened, 'failed', 'hunter2');
  await until(() => received[2], Boolean);
  expect(JSON.stringify(received)).not.toContain('hunter2');
  expect((await take(3)).toSorted()).toEqual([
    'A terminal needs you',
    'An agent failed',
    'Claude Code is done',
  ]);
});

test('nothing is said of a private pane, of work under way, or of what happened while it was off', async () => {
  const { tandem, host, open, status, set, pass, take } = await setUp({ 'webhook.url': '' });
  expect((await tandem.owner.send('POST', 'webhook/test')).status).toBe(409);
  await status(await open('Earlier'), 'done');
  await set({ 'webhook.url': `http://${host}/topic` });
  await status(await open('Busy'), 'working');
  const pane = await open('Hidden');
  await tandem.owner.patch(`panes/${pane}`, { private: true });
  await status(pane, 'needs_input');
  await tandem.owner.patch(`panes/${pane}`, { private: false });
  await pass(PANE_INTERVAL_MS);
  expect(await take(0)).toEqual([]);
});

test('a pane that flips its status is told of once, and then as it ends up', async () => {
  const { open, status, pass, take } = await setUp();
  const pane = await open('Flip');
  for (const each of ['done', 'working', 'failed', 'done', 'needs_input']) await status(pane, each);
  expect(await take(1)).toEqual(['Flip is done']);
  await pass(PANE_INTERVAL_MS);
  expect(await take(1)).toEqual(['Flip needs you']);
  await pass(PANE_INTERVAL_MS);
  expect(await take(0)).toEqual([]);
});

test('pushes over the limit wait for the next minute', async () => {
  const { open, status, pass, take } = await setUp();
  for (let count = 0; count <= PUSHES_PER_MINUTE; count++) await status(await open(`P${count}`), 'done');
  expect(await take(PUSHES_PER_MINUTE)).toHaveLength(PUSHES_PER_MINUTE);
  await pass(60_000);
  expect(await take(1)).toEqual([`P${PUSHES_PER_MINUTE} is done`]);
});

test('a person at the desk is told only of a question that they walk away from', async () => {
  const { tandem, person, open, status, pass, take } = await setUp();
  person.atDesk = true;
  const show = async (title: string) => {
    const pane = await open(title);
    await tandem.owner.post(`panes/${pane}/focus`);
    return pane;
  };
  await status(await show('Finished'), 'done');
  await status(await show('Asking'), 'needs_input');
  expect(await take(0)).toEqual([]);
  person.atDesk = false;
  await pass(0);
  expect(await take(1)).toEqual(['Asking needs you']);
});

test.for([
  [503, ATTEMPTS],
  [403, 1],
] as const)('a push that is answered %i is tried %i times, and its failure shown', async ([code, times]) => {
  const { tandem, host, answer, open, status, pass, take } = await setUp();
  const { services } = tandem;
  answer.status = code;
  await status(await open('Asking'), 'needs_input');
  for (let count = 0; count < times; count++) {
    const last = await until(() => services.state().webhook, Boolean);
    expect(last).toMatchObject({ test: false, failure: expect.stringContaining(`${host} answered ${code}`) });
    if (count === 0) expect(tandem.reports).toContain(`The webhook failed: ${last?.failure}`);
    services.webhook.last = null;
    await pass(PANE_INTERVAL_MS);
  }
  expect(await take(times)).toHaveLength(times);
});

test('a test says what is wrong, without the topic or the token', async () => {
  const { tandem, host, answer, set, received } = await setUp();
  const tried = () => tandem.owner.post('webhook/test');
  expect(await tried()).toMatchObject({ test: true, failure: null, linked: false });

  await set({ 'webhook.url': `http://zoë:p%40ss@${host}/topic?auth=1` });
  expect(tandem.services.state().webhook).toBeNull();
  answer.status = 307;
  expect((await tried()).failure).toBe(
    `${host} answered 307. Redirects are not followed, so set the URL that it redirects to.`,
  );
  expect(received.slice(1)).toMatchObject([
    {
      url: '/topic?auth=1',
      headers: { authorization: `Basic ${Buffer.from('zoë:p@ss').toString('base64')}` },
    },
  ]);

  await set({ 'webhook.url': `https://${host}/topic` });
  expect((await tried()).failure).toMatch(/^127\S+ could not be reached \(.+\)\. Check the URL/);
  await set({ 'webhook.token': 'tk_…' });
  expect((await tried()).failure).toBe('The token has a space or a non-ASCII character. Paste it again.');
  await set({ 'webhook.url': 'topic' });
  expect((await tried()).failure).toBe('The URL must start with https:// or http:// and end with a topic.');
});
