import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { DownMessage, UpMessage } from '@shared/channel';
import type { FeedEvent } from '@shared/feed';
import { KIB, LOG_BYTES, MIB } from '@shared/limits';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { Channel } from '../../api/channel/channel';
import { PRIVATE_VIEW, UNACKNOWLEDGED_BYTES, View } from '../../api/channel/view';
import type { Shell } from '../../terminal/shells/shell';
import { PRIVATE_LIMITS, PrivateShells } from './private-shells';

/** No reader stalls, unless a test says so. */
async function start(limits: Partial<typeof PRIVATE_LIMITS> = {}) {
  const tandem = await startTandem();
  const all = { ...PRIVATE_LIMITS, stallMs: 600_000, ...limits };
  const shells = new PrivateShells({ ...tandem.services, limits: all });
  onTestFinished(() => shells.stop());
  /** It waits for Enter, so that readers can join first. */
  const run = (script: string) =>
    shells.open({ argv: ['sh', '-c', `stty -echo -onlcr; echo set; read go; ${script}`] });
  return { tandem, shells, run };
}

/** Takes `room` more bytes, or a little over. */
function read(shell: Shell, room = Infinity) {
  const reader = { events: [] as FeedEvent[], room, ended: false };
  const feed = shell.output.openFeed(
    {
      get ready() {
        return reader.room > 0;
      },
      send(event) {
        reader.events.push(event);
        if (event.type === 'append') reader.room -= event.data.length;
      },
      end: () => (reader.ended = true),
    },
    {},
  );
  const text = () =>
    Buffer.concat(reader.events.flatMap((event) => ('data' in event ? event.data : []))).toString();
  return Object.assign(reader, {
    feed,
    text,
    allow(bytes: number) {
      reader.room = bytes;
      feed.pump();
    },
    shows: (wanted: string) =>
      until(
        text,
        (seen) => seen.includes(wanted),
        (seen) => seen.slice(-200),
      ),
    end: () => until(() => reader.ended, Boolean),
  });
}

/** Counts what it prints from now on. */
function printing(shell: Shell) {
  const write = vi.spyOn(shell.output.screen, 'write');
  return () => write.mock.calls.reduce((sum, [bytes]) => sum + bytes.length, 0);
}

const isAlive = (pid: number) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
const numbers = (count: number) => Array.from({ length: count }, (_, at) => `${at + 1}é\n`).join('');

test('the shell waits for a slow reader, which gets every byte through resizes and the exit', async () => {
  const { run } = await start();
  const shell = run(`seq -f '%gé' 200000; exit 3`);
  const reader = read(shell, 1000);
  await reader.shows('set');
  const printed = printing(shell);
  shell.type('\n');
  await until(printed, (bytes) => bytes > 256 * KIB);
  for (let turn = 0; turn < 300; turn++) await nextTurn();
  expect(printed()).toBeLessThan(512 * KIB);
  expect(shell.running).toBe(true);

  for (let cols = 60; cols < 100; cols++) shell.sizing.request({ rows: 20, cols });
  await until(() => (reader.allow(1), reader.ended), Boolean);
  const appends = reader.events.flatMap((event) =>
    event.type === 'append' ? [Buffer.from(event.data).toString()] : [],
  );
  expect(appends.join('').replace('set\n', '') === numbers(200_000)).toBe(true);
  expect(reader.events.at(-1)).toEqual({ type: 'exit', exit_code: 3 });
});

test('a reader that takes nothing blocks no other, and is disconnected before it could miss a byte', async () => {
  const { run } = await start();
  const flood = (bytes: number) => `head -c ${bytes} /dev/zero`;
  const shell = run(`${flood(2 * MIB)}; echo half; read go; ${flood(LOG_BYTES)}; echo whole`);
  const [fast, late, stuck] = [read(shell), read(shell, 1000), read(shell, 1000)] as const;
  await fast.shows('set');
  shell.type('\n');
  await fast.shows('half');
  late.allow(Infinity);
  expect(late.text() === fast.text()).toBe(true);
  expect(stuck.ended).toBe(false);
  shell.type('\n');
  await fast.end();
  expect(fast.text().endsWith('whole\n')).toBe(true);
  expect(stuck.ended).toBe(true);
  expect(stuck.events.filter(({ type }) => type !== 'append')).toMatchObject([{ type: 'snapshot' }]);
});

test('a stalled reader is disconnected, the shell goes on, and a new reader is repainted once', async () => {
  const { run } = await start({ stallMs: 50 });
  const shell = run(`head -c ${2 * MIB} /dev/zero; echo finished`);
  const stalled = read(shell, 1000);
  await stalled.shows('set');
  shell.type('\n');
  await stalled.end();
  await until(
    () => shell.running,
    (running) => !running,
  );
  const again = read(shell);
  await again.end();
  expect(again.events.map(({ type }) => type)).toEqual(['snapshot', 'exit']);
  expect(again.text().match(/finished/g)).toHaveLength(1);
});

test("a pane's shell outlasts its watchers for as long as something runs in it", async () => {
  const { tandem, shells, run } = await start({ unwatchedMs: 200 });
  const pane = tandem.services.panes.get(await tandem.openPane({ view: 'agent' }));
  const busy = shells.open({ pane, argv: ['sh', '-i'] });
  const reader = read(busy);
  busy.type(`sh -c 'echo "child $$."; exec sleep 600'\n`);
  const child = Number(await until(() => /child (\d+)/.exec(reader.text())?.[1], Boolean));
  reader.feed.close();
  for (let round = 0; round < 2; round++) await new Promise((resolve) => run('true').gone.on(resolve));
  expect(busy.running).toBe(true);
  process.kill(child);
  await new Promise((resolve) => busy.gone.on(resolve));
});

test('it ends with its descendants once nobody has watched for a while, and not before', async () => {
  const { run } = await start({ unwatchedMs: 20 });
  const [watched, unwatched] = [run('setsid sleep 600 & echo "child $!."; wait'), run('true')];
  const reader = read(watched);
  await new Promise((resolve) => unwatched.gone.on(resolve));
  watched.type('\n');
  const child = Number(/child (\d+)/.exec(await reader.shows('.'))![1]);
  expect(isAlive(child)).toBe(true);
  reader.feed.close();
  await until(
    () => isAlive(child),
    (alive) => !alive,
  );
  expect(watched.running).toBe(false);
});

test('what a shell leaves behind ends at its exit, at a stop, and at the start after a crash', async () => {
  const { tandem, shells, run } = await start();
  const withChild = async () => {
    const shell = run('nohup sleep 600 >/dev/null 2>&1 & echo "child $!."; read go');
    const reader = read(shell);
    shell.type('\n');
    return { shell, child: Number(/child (\d+)/.exec(await reader.shows('.'))![1]) };
  };
  const exiting = await withChild();
  exiting.shell.type('\n');
  await until(
    () => isAlive(exiting.child),
    (alive) => !alive,
  );
  const crashed = await withChild();
  // It knows only what is stored.
  await tandem.services.shells.processTrees.endOrphans([]);
  expect(isAlive(crashed.child)).toBe(false);
  const stopped = await withChild();
  await shells.stop();
  expect(isAlive(stopped.child)).toBe(false);
  expect(() => shells.open()).toThrow('quitting');
  await tandem.services.shells.processTrees.settled();
  expect(tandem.services.store.markers.all()).toEqual([]);
});

test('it refuses an agent, and is announced to no keeper of history', async () => {
  const { tandem, run } = await start();
  const opened = vi.fn();
  tandem.services.shells.opened.on(opened);
  const shell = run('true');
  await read(shell).shows('set');
  expect(shell.writeAsAgent('\n')).toBe('human_in_control');
  shell.output.save();
  shell.output.log.flush(true);
  expect(tandem.services.store.logs.extent(shell.id)).toEqual({ start: 0, end: 0 });
  expect(opened).not.toHaveBeenCalled();
});

test('there is a limit to how many are open, and one that has exited makes room', async () => {
  const { shells, run } = await start({ shells: 2 });
  expect(() => shells.open({ argv: ['no-such-program'] })).toThrow('no-such-program');
  const [first] = [run('true'), run('true')];
  expect(() => run('true')).toThrow('2 private shells are open already');
  first.type('\n');
  await read(first).end();
  run('true');
  expect(shells.find(first.id)).toBeUndefined();
});

test("a page's view holds the shell up only while it shows, and is told what it missed", async () => {
  const tandem = await startTandem();
  const script = `read go; head -c ${2 * MIB} /dev/zero; echo finished; touch flooded; read go`;
  const shell = tandem.services.privateShells.open({ argv: ['sh', '-c', script] });
  const down: DownMessage[] = [];
  const channel = new Channel(tandem.services, (message) => down.push(message));
  onTestFinished(() => channel.dispose());
  const up = (message: UpMessage) => channel.receive(message);
  const events = () => down.flatMap((message) => (message.type === 'feed' ? [message.event] : []));
  const printed = printing(shell);
  const size = { rows: 10, cols: 50 };
  up({ type: 'attach', view: 1, shell: shell.id });
  up({ type: 'show', view: 1, size });
  up({ type: 'input', view: 1, data: '\r' });
  await until(printed, (bytes) => bytes > 256 * KIB);
  for (let turn = 0; turn < 300; turn++) await nextTurn();
  expect(printed()).toBeLessThan(MIB);

  up({ type: 'hide', view: 1 });
  await until(() => existsSync(join(tandem.home, 'flooded')) && printed() > 2 * MIB + 10, Boolean);
  expect(down.filter(({ type }) => type === 'missed')).toHaveLength(1);
  up({ type: 'show', view: 1, size });
  for (let bytes = 0; bytes < 3 * MIB; bytes += UNACKNOWLEDGED_BYTES / 2)
    up({ type: 'ack', view: 1, bytes: UNACKNOWLEDGED_BYTES / 2 });
  const appended = events().flatMap((event) => (event.type === 'append' ? event.data : []));
  expect(Buffer.concat(appended).length).toBe(printed());
  await tandem.services.privateShells.close(shell);
  expect(events().filter(({ type }) => type === 'reset')).toEqual([{ type: 'reset', reason: 'gone' }]);
});

test("a page's view that is hidden, as by voice mode, still counts as watching", async () => {
  const { run } = await start({ unwatchedMs: 20 });
  const shell = run('true');
  const view = new View(shell, PRIVATE_VIEW, { feed: () => undefined, missed: () => undefined });
  view.show({ rows: 10, cols: 50 });
  view.hide();
  const unwatched = run('true');
  await new Promise((resolve) => unwatched.gone.on(resolve));
  expect(shell.running).toBe(true);
  view.dispose();
  await new Promise((resolve) => shell.gone.on(resolve));
});

test("a page's view that stalls lets the shell go on, and is repainted when it wakes", async () => {
  const { run } = await start({ stallMs: 50 });
  const shell = run(`head -c ${2 * MIB} /dev/zero; echo finished`);
  const events: FeedEvent[] = [];
  const view = new View(shell, PRIVATE_VIEW, { feed: (event) => events.push(event), missed() {} });
  view.show({ rows: 10, cols: 50 });
  view.input('\n', false, 'human');
  await until(
    () => shell.running,
    (running) => !running,
  );
  events.length = 0;
  view.acknowledge(2 * MIB);
  expect(events.map(({ type }) => type)).toEqual(['snapshot', 'exit']);
  view.dispose();
});
