// What a device can learn of a pane: while it watches, and once the pane is private or its rights have changed.
import { expect, test, vi } from 'vitest';
import { MIB } from '@shared/limits';
import { type Client, pairDevice } from '@test/support/client';
import { install, route } from '@test/support/extensions/folder';
import { FeedReader } from '@test/support/feed-reader';
import { TestPage } from '@test/support/page';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

test("a device watches a pane while it has any stream of the pane's drawer or conversation", async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const { pane, shell } = await tandem.openShared();
  const [first, second] = [await pairDevice(owner), await pairDevice(owner)];
  const watchers = () => tandem.services.state().watchers[pane];
  const follow = async (client: Client) => {
    const page = await TestPage.open(client);
    await page.send({ type: 'follow', pane });
    return page.stream;
  };
  await FeedReader.open(owner, `shells/${shell}/feed`);
  await TestPage.open(second.client);
  expect(watchers()).toEqual([]);
  const drawer = await FeedReader.open(first.client, `/agentmux/viewer/terminals/${shell}/feed`);
  const talk = await follow(first.client);
  await follow(second.client);
  expect(watchers()).toEqual([first.id, second.id]);

  await owner.patch(`panes/${pane}`, { private: true });
  expect(watchers()).toEqual([]);
  await drawer.ended;
  await owner.patch(`devices/${second.id}`, { grant: 'owner' });
  // A change of grant ends a page's stream, and the page follows its pane again on the next.
  await follow(second.client);
  expect(watchers()).toEqual([second.id]);
  await owner.patch(`panes/${pane}`, { private: false });
  await owner.delete(`devices/${second.id}`);
  expect(watchers()).toEqual([first.id]);
  talk.close();
  await expect.poll(watchers).toEqual([]);
});

test("a lower grant ends the owner's feed, a private pane's feed and a wait, and revoking ends the rest", async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const [open, hidden] = [
    await tandem.openPane({ command: ['cat'] }),
    await tandem.openPane({ command: ['cat'] }),
  ];
  await owner.patch(`panes/${hidden}`, { private: true });
  const { id, client } = await pairDevice(owner, 'owner');
  const read = (path: string) => FeedReader.open(client, path);
  const lost = [await read(`shells/${open}/feed`), await read(`/agentmux/viewer/terminals/${hidden}/feed`)];
  const kept = [await read(`/agentmux/viewer/terminals/${open}/feed`)];
  const reading = vi.spyOn(tandem.services.access, 'reading');
  const waiting = client.send('POST', `shells/${hidden}/wait`, { until: 'exit', timeout_ms: 600_000 });
  await until(() => reading.mock.calls.length, Boolean);

  await owner.patch(`devices/${id}`, { grant: 'view' });
  expect((await waiting).status).toBe(403);
  for (const { ended } of lost) expect((await ended).at(-1)?.fields).toEqual({ reason: 'hidden' });
  await tandem.type(open, 'still here');
  await kept[0]!.carries('still here');
  kept.push((await TestPage.open(client)).stream);
  await owner.delete(`devices/${id}`);
  await Promise.all(kept.map(({ ended }) => ended));
});

test("an extension that never checks can neither show a private pane nor take a view device's writes", async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const { pane, shell } = await tandem.openShared();
  const also = ['view'];
  await install(
    tandem,
    `const shell = tandem.openShell({ pane: '${pane}' });` +
      route('/shell', 'shell', { also }) +
      route('/notes/:id', '({})', { also }) +
      route('/notes', '({})', { also, method: 'POST' }),
  );
  const [view, type] = [(await pairDevice(owner)).client, (await pairDevice(owner, 'type')).client];
  const statuses = async () => {
    const answers = await Promise.all([
      ...['shell', `notes/${pane}`, `notes/any?of=${shell}`].map((path) =>
        view.send('GET', `/api/x/notes/${path}`),
      ),
      ...[type, view].map((client) => client.send('POST', '/api/x/notes/notes', { pane })),
    ]);
    return answers.map(({ status }) => status);
  };
  expect(await statuses()).toEqual([200, 200, 200, 200, 403]);
  const feed = await FeedReader.open(view, '/api/x/notes/shell');
  const { panes } = await view.get('/agentmux/viewer/panes');
  expect(panes.map(({ block_id }: { block_id: string }) => block_id)).toEqual([pane, shell]);
  await owner.patch(`panes/${pane}`, { private: true });
  expect((await feed.ended).at(-1)?.fields).toEqual({ reason: 'hidden' });
  expect(await statuses()).toEqual([404, 404, 404, 404, 403]);
});

test("a private pane's attachment stops downloading, and cannot be sent elsewhere without its bytes", async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const [pane, other] = [await tandem.openPane({ view: 'agent' }), await tandem.openPane({ view: 'agent' })];
  const { client } = await pairDevice(owner, 'type');
  // More than the sockets between the two can hold.
  const upload = () => client.post('attachments/upload?name=a.bin', '\0'.repeat(24 * MIB));
  const { id } = await upload();
  const send = async (to: string) =>
    (await client.send('POST', `panes/${to}/messages`, { text: 'Look', attachments: [{ id }] })).status;
  // What is sent goes no further, so no agent starts.
  for (const each of tandem.services.panes.all)
    vi.spyOn(tandem.services.conversations.of(each), 'send').mockReturnValue(false);
  expect(await send(pane)).toBe(202);
  const download = await client.open('GET', `attachments/${id}/original`);
  await owner.patch(`panes/${pane}`, { private: true });
  await expect(download.toArray()).rejects.toThrow('aborted');
  expect(await send(other)).toBe(404);
  await upload();
  expect(await send(other)).toBe(202);
});
