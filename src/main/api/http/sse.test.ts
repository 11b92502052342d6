import { ServerResponse } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FEED_BACKLOG_BYTES, KIB, MIB, VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import { pairDevice } from '@test/support/client';
import { FeedReader } from '@test/support/feed-reader';
import { openScreen } from '@test/support/screen/terminals';
import { startTandem } from '@test/support/tandem';

/** A pane that prints `ready`, then runs each line that it is sent, with no prompt or echo. */
async function printer() {
  const tandem = await startTandem();
  const script = 'stty -echo; echo ready; while read -r line; do eval "$line"; done';
  const pane = await tandem.openPane({ command: ['bash', '-c', script] });
  await tandem.shows(pane, 'ready');
  let runs = 0;
  return {
    tandem,
    pane,
    /** Runs a command, followed by `end <n>`, and waits for that. */
    run: async (command: string) => {
      await tandem.type(pane, `${command}; echo end ${++runs}\n`);
      await tandem.shows(pane, `end ${runs}`);
    },
    follow: (query = '', lastId?: number | string) => {
      const headers = lastId === undefined ? undefined : { 'Last-Event-ID': String(lastId) };
      return FeedReader.open(tandem.owner, `shells/${pane}/feed${query}`, headers);
    },
  };
}

function paint(feed: FeedReader) {
  const { screen } = openScreen({ rows: 24, cols: 80 }, 5000);
  screen.write(feed.bytes);
  return screen;
}

const types = (feed: FeedReader) => feed.events.map(({ type }) => type);

test('a feed is a snapshot, then appends that each start where the last ended, then the exit', async () => {
  const { tandem, pane, run, follow } = await printer();
  const feed = await follow();
  expect(await feed.event('snapshot')).toMatchObject({
    id: 7,
    fields: { offset: 7, next_offset: 7, rows: 24, cols: 80 },
  });
  await run('seq 3');
  await tandem.type(pane, 'printf bye; exit 5\n');
  const events = await feed.ended;
  const appends = events.slice(1, -1);
  let offset = 7;
  for (const append of appends) {
    expect(append).toMatchObject({ type: 'append', fields: { offset }, id: offset + append.bytes.length });
    offset = append.id!;
  }
  expect(appends.map(({ bytes }) => bytes.toString()).join('')).toBe('1\r\n2\r\n3\r\nend 1\r\nbye');
  expect(events.at(-1)).toMatchObject({ type: 'exit', id: undefined, fields: { exit_code: 5 } });
  expect((await (await follow()).ended).map(({ type }) => type)).toEqual(['snapshot', 'exit']);
});

test('a size comes at its place among the bytes', async () => {
  const { tandem, pane, follow } = await printer();
  const feed = await follow('?raw=1');
  await feed.event('snapshot');
  const { output, sizing } = tandem.shell(pane);
  output.write(Buffer.from('before'));
  sizing.request({ rows: 10, cols: 40 });
  output.write(Buffer.from('after'));
  await feed.carries('after');
  expect(
    feed.events.slice(1).map(({ type, fields, bytes }) => (type === 'size' ? fields : bytes.toString())),
  ).toEqual(['before', { rows: 10, cols: 40 }, 'after']);
});

test('Last-Event-ID resumes with no snapshot, unless it is unknown, far behind or before a resize', async () => {
  const { tandem, pane, run, follow } = await printer();
  await run('echo missed');
  const resumed = await follow('', 7);
  await resumed.carries('end 1');
  expect(resumed.events[0]).toMatchObject({ type: 'append', fields: { offset: 7 } });
  const opening = async (lastId: number | string) => {
    const feed = await follow('', lastId);
    await feed.event('snapshot');
    return feed.events[0]!.fields.reason ?? feed.events[0]!.type;
  };
  for (const unknown of [9999, -1, 'x']) expect(await opening(unknown)).toBe('offset');
  tandem.shell(pane).sizing.request({ rows: 10, cols: 40 });
  expect(await opening(7)).toBe('snapshot');
  await run('seq 200000');
  expect(await opening(7)).toBe('gap');
});

test("a raw snapshot is the log's last 256 KiB, from a line start when that cuts the log", async () => {
  const { run, follow } = await printer();
  const whole = await (await follow('?raw=1')).event('snapshot');
  expect(whole).toMatchObject({ fields: { offset: 0, next_offset: 7 }, bytes: Buffer.from('ready\r\n') });
  await run(`seq -f 'line %g' 40000`);
  const { id, fields, bytes } = await (await follow('?raw=1')).event('snapshot');
  expect(bytes.toString()).toMatch(/^line \d+\r\n/);
  expect(bytes.length).toBeGreaterThan(255 * KIB);
  expect(bytes.length).toBeLessThanOrEqual(256 * KIB);
  expect([id, fields.next_offset]).toEqual([fields.offset + bytes.length, id]);
});

test("the owner's snapshot has all the scrollback, and a viewer's what fits in 256 KiB", async () => {
  const { tandem, pane, run, follow } = await printer();
  await run(`seq -f '%079g' 4900`);
  const { client } = await pairDevice(tandem.owner);
  const [owners, viewers] = [
    await follow(),
    await FeedReader.open(client, `/agentmux/viewer/terminals/${pane}/feed`),
  ];
  await owners.event('snapshot');
  expect((await viewers.event('snapshot')).bytes.length).toBeLessThanOrEqual(VIEWER_SNAPSHOT_BYTES);
  expect(paint(owners).text(5000).lines[0]).toBe('ready');
  expect(paint(viewers).text(2000)).toEqual(await tandem.owner.get(`shells/${pane}/screen?scrollback=2000`));
});

test('a feed ends with hidden when its pane turns private or its device is revoked, and with gone when it closes', async () => {
  const { tandem, pane, follow } = await printer();
  const { owner } = tandem;
  const viewerPath = `/agentmux/viewer/terminals/${pane}/feed`;
  const endingAfter = async (feed: FeedReader, change: () => Promise<unknown>) => {
    await feed.event('snapshot');
    await change();
    const { type, fields } = (await feed.ended).at(-1)!;
    return `${type} ${fields.reason}`;
  };
  const owners = await follow();
  const [phone, laptop] = [await pairDevice(owner), await pairDevice(owner, 'owner')];
  expect([
    await endingAfter(await FeedReader.open(laptop.client, `shells/${pane}/feed`), () =>
      owner.patch(`devices/${laptop.id}`, { grant: 'view' }),
    ),
    await endingAfter(await FeedReader.open(phone.client, viewerPath), () =>
      owner.delete(`devices/${phone.id}`),
    ),
    await endingAfter(await FeedReader.open(laptop.client, viewerPath), () =>
      owner.patch(`panes/${pane}`, { private: true }),
    ),
    await endingAfter(owners, () => owner.delete(`panes/${pane}`)),
  ]).toEqual(['reset hidden', 'reset hidden', 'reset hidden', 'reset gone']);
});

test('joining a full-screen program after 1 MB gives its screen and modes, and leaving it shows the shell again', async () => {
  const { tandem, pane, run, follow } = await printer();
  await run(String.raw`printf '\e[?1049h\e[?1002h\e[?1006h\e[?2004h'; seq -f '%078g' 13000`);
  const feed = await follow();
  const snapshot = (await feed.event('snapshot')).bytes.toString();
  expect(paint(feed).modes).toMatchObject({ alternate: true, bracketedPaste: true });
  for (const mouseMode of [1002, 1006])
    expect(snapshot).toMatch(new RegExp(`\\[\\?[\\d;]*${mouseMode}[\\d;]*h`));
  await run('true');
  await feed.carries('end 2\r\n');
  expect(paint(feed).text()).toEqual(await tandem.owner.get(`shells/${pane}/screen`));
  await run(String.raw`printf '\e[?1049l'`);
  await feed.carries('end 3');
  expect(paint(feed).text().lines.slice(0, 3)).toEqual(['ready', 'end 3', '']);
});

test('a reader that stops reading neither stops the shell nor grows memory, and is right when it resumes', async () => {
  const { tandem, pane, run, follow } = await printer();
  const flush = vi.spyOn(ServerResponse.prototype, 'flushHeaders');
  onTestFinished(() => flush.mockRestore());
  const feed = await follow();
  const response = flush.mock.contexts[0] as ServerResponse;
  await feed.event('snapshot');
  feed.pause();
  await run(`yes "$(printf %078d 0)" | head -c ${24 * MIB}`);
  expect(response.writableNeedDrain).toBe(true);
  expect(response.writableLength).toBeLessThan(2 * FEED_BACKLOG_BYTES);
  feed.resume();
  await feed.carries('end 1');
  await run('true');
  await feed.carries('end 2\r\n');
  expect(types(feed).join(' ')).toContain('reset snapshot');
  expect((await feed.event('reset')).fields).toEqual({ reason: 'behind' });
  expect(paint(feed).text()).toEqual(await tandem.owner.get(`shells/${pane}/screen`));
});
