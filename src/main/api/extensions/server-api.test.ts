import { expect, test } from 'vitest';
import { requestFor } from '@shared/api/request';
import { type Client, pairDevice } from '@test/support/client';
import { install, route, summaryOf, turn } from '@test/support/extensions/folder';
import { FeedReader } from '@test/support/feed-reader';
import { startTandem } from '@test/support/tandem';

test("a route is the owner's alone unless it names others, on both listeners, and hides private panes", async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const [pane, hidden] = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  await owner.patch(`panes/${hidden}`, { private: true });
  await install(
    tandem,
    route('/own', 'request.caller') +
      ['agent', 'view', 'type'].map((who) => route(`/${who}`, 'request.caller', { also: [who] })).join('') +
      route('/pane/:id', 'request.pane(request.params.id)', { also: ['agent', 'view'] }),
  );
  const [view, type] = [(await pairDevice(owner, 'view')).client, (await pairDevice(owner, 'type')).client];
  const paths = ['own', 'agent', 'view', 'type', 'none', `pane/${pane}`, `pane/${hidden}`].map(
    (path) => `notes/${path}`,
  );
  const statuses = async (client: Client) =>
    (await Promise.all([...paths, 'unknown/x'].map((path) => client.send('GET', `/api/x/${path}`))))
      .map(({ status }) => status)
      .join(' ');
  expect(await statuses(owner)).toBe('200 200 200 200 404 200 200 404');
  expect(await statuses(tandem.agent(pane))).toBe('403 200 403 403 403 200 404 403');
  expect(await statuses(view)).toBe('403 403 200 403 403 200 404 403');
  expect(await statuses(type)).toBe('403 403 200 200 403 200 404 403');
  for (const stranger of [owner.as(undefined), view.as(owner.credential)])
    expect(await statuses(stranger)).toBe('401 401 401 401 401 401 401 401');
  expect(await tandem.agent(pane).get('/api/x/notes/agent')).toEqual({ kind: 'agent', pane });
  expect(await view.get('/api/x/notes/view')).toEqual({ kind: 'device' });
  expect(
    (await owner.send('GET', '/api/x/notes/own', undefined, { Origin: 'http://localhost:1' })).status,
  ).toBe(403);
});

test('a route gets its parameters, query and body, and a refusal or bad input leaves the extension on', async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  await install(
    tandem,
    route('/notes/:id', '({ ...request.params, ...request.query, ...request.body })', { method: 'POST' }) +
      route('/notes/all', 'undefined', { method: 'POST' }) +
      route('/no', `{ throw tandem.refusal(429, 'Not now.') }`) +
      route('/call/:name', 'tandem.call(request.params.name, request.query)'),
  );
  const [path, body, result] = ['/notes/a%2F%20b?q=%C3%A9', { n: 1 }, { id: 'a/ b', q: 'é', n: 1 }];
  expect(await owner.post(`/api/x/notes${path}`, body)).toEqual(result);
  expect(await owner.post('extensions/notes/request', { method: 'POST', path, body })).toEqual({ result });
  expect(await owner.post('/api/x/notes/notes/all')).toEqual({});
  expect(await owner.send('GET', '/api/x/notes/no')).toMatchObject({
    status: 429,
    body: { error: 'Not now.' },
  });
  expect((await owner.send('POST', '/api/x/notes/notes/%E0')).status).toBe(400);
  expect((await owner.send('POST', '/api/x/notes/notes/1', '{')).status).toBe(400);
  expect(await owner.get('/api/x/notes/call/panes.list')).toMatchObject({ panes: [] });
  for (const [name, status] of [
    ['jobs.list', 400],
    ['constructor', 404],
    ['viewer.feed', 404],
  ])
    expect((await owner.send('GET', `/api/x/notes/call/${name}`)).status).toBe(status);
  expect(summaryOf(tandem)?.state).toBe('on');
});

test("a tool checks its input and knows its agent's pane, whose status line it can set", async () => {
  const tandem = await startTandem();
  const [pane, other] = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  const agent = tandem.agent(pane);
  const changed = agent.get(`agent-tools?after=${(await agent.get('agent-tools')).revision}`);
  const body = `tandem.addTool({
    name: 'note', description: 'Shows a note',
    input: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
    run({ text }, { pane }) { tandem.setStatus(pane.id, text); return tandem.pane(pane.id).view },
  });`;
  await install(tandem, body);
  expect((await changed).tools).toMatchObject([{ name: 'note', extension: 'notes' }]);
  await expect(install(tandem, body, { name: 'rival' })).rejects.toThrow('notes already has a tool');
  await expect(agent.post('agent-tools/note', { input: { text: 1 } })).rejects.toThrow(/400.*string.*text/);
  await expect(
    agent.post('agent-tools/note', { input: { text: '' }, agent_block_id: other }),
  ).rejects.toThrow('403');
  expect(await agent.post('agent-tools/note', { input: { text: 'Two\nlines' } })).toEqual({ text: 'agent' });
  expect(tandem.services.state().panes[pane]!.statuses).toEqual(['Two lines']);
  expect((await tandem.owner.get(requestFor('jobs.list', { pane }).path)).statuses).toEqual(['Two lines']);
  await turn(tandem, false);
  expect((await agent.send('POST', 'agent-tools/note')).status).toBe(404);
});

test('a private shell that a route gives is a feed, which ends when its reader may no longer see it', async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const pane = await tandem.openPane({ view: 'agent' });
  await install(
    tandem,
    `const shell = tandem.openShell();` +
      route('/:pane', '(request.pane(request.params.pane), shell)', { also: ['view'] }),
  );
  const [kept, revoked] = [await pairDevice(owner), await pairDevice(owner)];
  const open = (client: Client) => FeedReader.open(client, `/api/x/notes/${pane}`);
  const feeds = {
    own: await open(owner),
    kept: await open(kept.client),
    revoked: await open(revoked.client),
  };
  const last = (feed: FeedReader) => expect.poll(() => feed.events.at(-1));
  await owner.delete(`devices/${revoked.id}`);
  await last(feeds.revoked).toMatchObject({ type: 'reset', fields: { reason: 'hidden' } });
  await owner.patch(`panes/${pane}`, { private: true });
  await last(feeds.kept).toMatchObject({ type: 'reset', fields: { reason: 'hidden' } });
  await expect(owner.post('extensions/notes/request', { method: 'GET', path: `/${pane}` })).rejects.toThrow(
    'is a feed',
  );
  await turn(tandem, false);
  await last(feeds.own).toMatchObject({ type: 'reset', fields: { reason: 'gone' } });
});
