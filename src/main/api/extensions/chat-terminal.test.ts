// The bundled extension's routes, over HTTP.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FeedReader } from '@test/support/feed-reader';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const ROUTE = '/api/x/chat-terminal/terminal';

async function openTerminal({ owner }: TestTandem, chat?: string) {
  const { id, cwd } = await owner.post(ROUTE, { chat });
  const path = `${ROUTE}/${id}`;
  const feed = await FeedReader.open(owner, `${path}/stream`);
  await feed.carries('$');
  const enter = (line: string) => owner.post(`${path}/input`, { data: `${line}\r` });
  const startChild = async () => {
    await enter('sleep 987 & echo "child $! ""started"');
    await feed.carries(' started');
    return Number(/child (\d+)/.exec(feed.bytes.toString())![1]);
  };
  return { id, cwd, path, feed, enter, startChild };
}

test("a terminal is a login shell in the pane's folder, which nothing else reaches or records", async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const folder = join(tandem.home, 'project');
  mkdirSync(folder);
  writeFileSync(join(folder, 'a.txt'), '');
  const pane = await tandem.openPane({ view: 'agent', cwd: folder });
  const { id, cwd, path, feed, enter } = await openTerminal(tandem, pane);
  expect(cwd).toBe(folder);
  expect(await owner.post(`${path}/resize`, { rows: 31, cols: 97 })).toEqual({ ok: true });
  expect(
    await enter('shopt -q login_shell && echo "hush$((6*7)) [$TANDEM_TOKEN$TANDEM_PANE] $(stty size)"'),
  ).toEqual({ ok: true });
  await feed.carries('hush42 [] 31 97');
  const located = await tandem.services.dispatcher.dispatch(
    'editor.locate',
    { caller: { kind: 'owner' }, address: '', signal: new AbortController().signal },
    () => ({ paths: ['a.txt'], shell_id: id }),
  );
  expect(located.files).toEqual([join(folder, 'a.txt')]);

  const agent = tandem.agent(pane);
  expect(JSON.stringify(await agent.post('ptyshell/read', { shell_id: id }))).not.toContain('hush');
  expect(await agent.post('ptyshell/input', { shell_id: id, text: 'x' })).toMatchObject({ written: false });
  const statuses = await Promise.all([
    agent.send('POST', ROUTE, {}),
    agent.send('GET', `${path}/stream`),
    agent.send('POST', `${path}/input`, { data: 'x' }),
    owner.send('GET', `shells/${id}/screen`),
    owner.send('POST', ROUTE, { chat: 'nowhere' }),
    owner.send('POST', ROUTE, { chat: 7 }),
    owner.send('POST', `${path}/input`, {}),
    owner.send('POST', `${path}/resize`, { rows: 0, cols: 80 }),
  ]);
  expect(statuses.map(({ status }) => status)).toEqual([403, 403, 403, 404, 404, 400, 400, 400]);

  await enter('exit 5');
  expect((await feed.event('exit')).fields).toEqual({ exit_code: 5 });
  expect(await enter('late')).toEqual({ ok: false });
  expect(await owner.delete(path)).toEqual({ ok: true });
  expect((await owner.send('GET', `${path}/stream`)).status).toBe(404);
  await tandem.stop();
  for (const file of readdirSync(tandem.dataFolder).filter((name) => name.startsWith('tandem.db')))
    expect(readFileSync(join(tandem.dataFolder, file)).includes('hush')).toBe(false);
});

test('a terminal and its children end when it is deleted, with its pane, and with the extension', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  const endings = [
    ({ path }: { path: string }) => tandem.owner.delete(path),
    async () => {
      const running = () => tandem.services.runningIn(tandem.services.panes.all);
      await until(running, (found) =>
        found.some((each) => each.command === 'sleep 987' && each.block_id === pane),
      );
      await tandem.owner.delete(`panes/${pane}`);
    },
    () => tandem.owner.patch('extensions/chat-terminal', { enabled: false }),
  ];
  for (const [at, end] of endings.entries()) {
    const terminal = await openTerminal(tandem, at === 1 ? pane : undefined);
    const child = await terminal.startChild();
    await end(terminal);
    expect((await terminal.feed.ended).at(-1)?.fields).toEqual({ reason: 'gone' });
    await until(
      () => existsSync(`/proc/${child}/fd/0`),
      (alive) => !alive,
    );
  }
});

test('what runs in a terminal with no pane is listed for quitting, and not for closing panes', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  const listed = async (body = {}) => (await tandem.owner.post('processes', body)).processes;
  const pid = await (await openTerminal(tandem)).startChild();
  expect(await until(listed, (found) => found[0]?.command === 'sleep 987')).toEqual([
    { block_id: null, pid, name: 'sleep', command: 'sleep 987', detached: false },
  ]);
  expect(await listed({ block_ids: [pane] })).toEqual([]);
});

test("resume gives a pane's terminal again once its reader has gone, and never one that is being read", async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const chat = await tandem.openPane({ view: 'agent' });
  const open = async (body: object = { chat, resume: true }) => (await owner.post(ROUTE, body)).id;
  const id = await open();
  const feed = await FeedReader.open(owner, `${ROUTE}/${id}/stream`);
  expect(await open()).not.toBe(id);
  feed.close();
  await until(() => tandem.services.privateShells.find(id)?.output.deserted, Boolean);
  expect([await open({ chat }), await open({ resume: true })]).not.toContain(id);
  expect(await open()).toBe(id);
});

test('a reader that stops for a while loses nothing, and one that reconnects sees nothing twice', async () => {
  const tandem = await startTandem();
  const { path, feed, enter } = await openTerminal(tandem);
  feed.pause();
  const other = await FeedReader.open(tandem.owner, `${path}/stream`);
  await enter('seq 150000; echo "do""ne"');
  await other.carries('done');
  feed.resume();
  await feed.carries('done');
  expect(feed.bytes.toString().match(/\d\r\n/g)).toHaveLength(150_000);

  feed.close();
  const last = feed.events.at(-1)!.id!;
  await enter('echo "mis""sed"');
  await other.carries('missed');
  const resumed = await FeedReader.open(tandem.owner, `${path}/stream`, { 'Last-Event-ID': String(last) });
  await resumed.carries('missed');
  expect(resumed.events[0]).toMatchObject({ type: 'append', fields: { offset: last } });
  const fresh = await FeedReader.open(tandem.owner, `${path}/stream`);
  await fresh.carries('missed');
  expect(fresh.bytes.toString().match(/done|missed/g)).toEqual(['done', 'missed']);
});
