import { expect, onTestFinished, test } from 'vitest';
import type { Piece } from '@shared/link';
import { applyPatch } from '@shared/patch';
import { type Client, pairDevice } from '@test/support/client';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const PATH = 'channel/0123456789abcdef';
const whole = (message: object): Piece => ({ text: JSON.stringify(message) });
const keys = (data: string): Piece => whole({ type: 'input', view: 1, data });

async function openStream(client: Client) {
  const response = await client.open('GET', PATH);
  onTestFinished(() => void response.destroy());
  let text = '';
  response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  const all = (type: string) =>
    [...text.matchAll(/event: (\w+)\ndata: (.*)\n\n/g)].flatMap(([, name, data]) =>
      name === type ? [JSON.parse(data!)] : [],
    );
  const first = async (type: string) =>
    (
      await until(
        () => all(type),
        (found) => found.length > 0,
      )
    )[0];
  const open = await first('open');
  return {
    open,
    first,
    state: () => all('patch').reduce((state, { patch }) => applyPatch(state, patch), all('state')[0].state),
    ended: () =>
      until(
        () => response.complete,
        (complete) => complete,
      ),
    post: async (from: number, pieces: Piece[], by = client) =>
      (await by.send('POST', PATH, { stream: open.stream, from, pieces })).status,
  };
}

async function signedIn() {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.shows(pane, PROMPT);
  const { id, client } = await pairDevice(tandem.owner, 'owner');
  return {
    tandem,
    pane,
    id,
    client,
    attach: whole({ type: 'attach', view: 1, shell: pane }),
    ...(await openStream(client)),
  };
}

test('pieces that are sent again are skipped, a gap is refused, and history names the browser', async () => {
  const { tandem, pane, attach, post } = await signedIn();
  const cut = keys(' b').text;
  const start: Piece[] = [attach, keys('echo a'), { text: cut.slice(0, 9), part: 'more' }];
  expect(await post(0, start)).toBe(200);
  expect(await post(5, [keys('early')])).toBe(409);
  expect(await post(0, [...start, { text: cut.slice(9), part: 'last' }])).toBe(200);
  expect(await post(0, start)).toBe(200);
  expect(await post(4, [keys('\r')])).toBe(200);
  expect(await tandem.shows(pane, /\n\$$/)).toBe('$ echo a b\na b\n$');
  expect((await tandem.owner.get(`shells/${pane}/commands`)).commands).toMatchObject([{ by: 'device' }]);
});

test('a new stream ends the last, says what arrived, and repeats the answers that were not confirmed', async () => {
  const { pane, client, open, post, first, state, ended } = await signedIn();
  await post(0, [
    whole({ type: 'call', id: 7, operation: 'panes.update', input: { id: pane, title: 'api' } }),
  ]);
  const answer = await first('answer');
  expect(state().panes[pane].title).toBe('api');

  const second = await openStream(client);
  await ended();
  expect(second.open).toMatchObject({ record: open.record, received: 1 });
  expect(await second.first('answer')).toEqual(answer);
  expect(await post(1, [keys('late')])).toBe(409);

  await second.post(1, [whole({ type: 'answered', id: 7 })]);
  const third = await openStream(client);
  await third.post(2, [whole({ type: 'call', id: 8, operation: 'channel.open', input: {} })]);
  expect(await third.first('answer')).toMatchObject({ id: 8, answer: { status: 404 } });
});

test("another device cannot post to a page, and a bad piece does not block the page's next", async () => {
  const { tandem, pane, attach, post } = await signedIn();
  expect(await post(0, [attach], (await pairDevice(tandem.owner, 'owner')).client)).toBe(404);
  expect(await post(0, [{ text: '{' }])).toBe(400);
  expect(await post(0, [{ text: '{' }, attach, keys('fine')])).toBe(200);
  await tandem.shows(pane, '$ fine');
});

test('a browser watches the panes that it shows, and is not told of itself', async () => {
  const { tandem, pane, id, attach, post, first, state } = await signedIn();
  const watchers = () => tandem.services.state().watchers[pane];
  const show = whole({ type: 'show', view: 1, size: { rows: 20, cols: 60 } });
  await post(0, [attach, show, show, whole({ type: 'call', id: 1, operation: 'panes.list', input: {} })]);
  expect(watchers()).toEqual([id]);
  await first('answer');
  expect(state().watchers[pane]).toEqual([]);
  await post(4, [whole({ type: 'hide', view: 1 })]);
  expect(watchers()).toEqual([]);
  await post(5, [show]);
  await tandem.owner.delete(`devices/${id}`);
  expect(watchers()).toEqual([]);
});

test('a call takes effect before the keys behind it in the same post', async () => {
  const tandem = await startTandem();
  const { shell, ptyshell } = await tandem.openShared();
  const { post } = await openStream(tandem.owner);
  await ptyshell('input', { text: '' });
  await post(0, [
    whole({ type: 'attach', view: 1, shell }),
    whole({ type: 'call', id: 1, operation: 'shells.takeOver', input: { id: shell } }),
    keys('mine'),
  ]);
  await tandem.shows(shell, '$ mine');
});
