import { once } from 'node:events';
import { readdirSync, readFileSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CONTRACT } from '@shared/link';
import { childPids, isAlive } from '@test/support/children';
import { pairDevice } from '@test/support/client';
import { FeedReader } from '@test/support/feed-reader';
import { PROMPT, startTandem } from '@test/support/tandem';
import { DeviceStore } from '../storage/database/device-store';
import { PaneLifecycle } from '../workspace/panes/lifecycle';
import { startInstance } from './instance';
import { AlreadyRunningError } from './storage';

/** The names of the files under `folder` that have this text. */
function filesWith(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);
}

test('the data folder and instance.json are private, and the file is there only while it runs', async () => {
  const tandem = await startTandem();
  const file = join(tandem.dataFolder, 'instance.json');
  expect(statSync(tandem.dataFolder).mode & 0o777).toBe(0o700);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    contract: CONTRACT,
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    key: expect.stringMatching(/^\w{64}$/),
    pid: process.pid,
  });
  await tandem.stop();
  expect(existsSync(file)).toBe(false);
});

test('a second instance on one folder is refused, and the first is undisturbed', async () => {
  const tandem = await startTandem();
  await expect(startInstance(tandem.options)).rejects.toThrow(AlreadyRunningError);
  expect(existsSync(join(tandem.dataFolder, 'instance.json'))).toBe(true);
  expect(await tandem.owner.get('panes')).toEqual({ panes: [] });
});

test('a restart keeps both ports, the certificate and the devices, and changes the key', async () => {
  const tandem = await startTandem();
  const before = tandem.owner;
  const phone = await pairDevice(before);
  await tandem.restart();
  expect(tandem.owner.origin).toBe(before.origin);
  expect((await before.send('GET', 'panes')).status).toBe(401);
  expect(await phone.client.get('/agentmux/viewer/hello')).toMatchObject({ device_id: phone.id });
});

test('another port is used when the last one is taken', async () => {
  const tandem = await startTandem();
  const { origin } = tandem.owner;
  await tandem.stop();
  const squatter = createServer().listen(Number(new URL(origin).port), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  await tandem.start();
  expect(tandem.owner.origin).not.toBe(origin);
  expect(await tandem.owner.get('panes')).toEqual({ panes: [] });
});

test('a database from a newer version is refused and left byte for byte as it was', async () => {
  const tandem = await startTandem();
  await tandem.stop();
  const path = join(tandem.dataFolder, 'tandem.db');
  const sqlite = new Sqlite(path);
  sqlite.pragma('user_version = 9999');
  sqlite.close();
  const before = readFileSync(path);
  await expect(tandem.start()).rejects.toThrow(/newer Tandem/);
  await expect(tandem.start()).rejects.toThrow(/newer Tandem/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('neither a device token nor what is typed at a silent prompt reaches the data folder', async () => {
  const tandem = await startTandem();
  const phone = await pairDevice(tandem.owner);
  const { shell, ptyshell } = await tandem.openShared();
  await tandem.type(shell, 'read -s -p Pass""word: x; echo "length ${#x}"\r');
  await tandem.shows(shell, 'Password:');
  await tandem.type(shell, 'correct-horse\r');
  await tandem.shows(shell, 'length 13');
  expect((await ptyshell('read')).content).not.toContain('correct-horse');
  await tandem.stop();
  expect(filesWith(tandem.dataFolder, 'length 13')).toEqual(['tandem.db']);
  expect(filesWith(tandem.dataFolder, phone.id)).toEqual(['tandem.db']);
  expect(filesWith(tandem.dataFolder, 'correct-horse')).toEqual([]);
  expect(filesWith(tandem.dataFolder, phone.client.credential!)).toEqual([]);
});

test('stopping leaves no descriptor or child behind', async () => {
  const tandem = await startTandem();
  const useAndStop = async () => {
    const pane = await tandem.openPane();
    await tandem.shows(pane, PROMPT);
    const { shell, ptyshell } = await tandem.openShared();
    await ptyshell('input', { text: 'sleep 1000 & echo job $!\r' });
    const job = Number(/job (\d+)/.exec(await tandem.shows(shell, /job \d+/))![1]);
    const phone = await pairDevice(tandem.owner);
    const feed = await FeedReader.open(phone.client, `/agentmux/viewer/terminals/${pane}/feed`);
    await tandem.stop();
    await feed.ended;
    await expect.poll(childPids).toEqual([]);
    expect(isAlive(job)).toBe(false);
  };
  // Node opens a few descriptors on first use and keeps them, so the count starts after one round.
  await useAndStop();
  const descriptors = () => readdirSync('/dev/fd').length;
  const before = descriptors();
  await tandem.start();
  await useAndStop();
  await expect.poll(descriptors).toBeLessThanOrEqual(before);
});

test('a start that fails half-way leaves no listener or open database', async () => {
  const tandem = await startTandem();
  const { origin } = tandem.owner;
  await tandem.stop();
  const restore = vi.spyOn(PaneLifecycle.prototype, 'restore').mockImplementationOnce(() => {
    throw new Error('A stored pane makes no sense.');
  });
  onTestFinished(() => restore.mockRestore());
  await expect(tandem.start()).rejects.toThrow('A stored pane makes no sense.');
  expect(existsSync(join(tandem.dataFolder, 'tandem.db-wal'))).toBe(false);
  await tandem.start();
  expect(tandem.owner.origin).toBe(origin);
});

test('a service that cannot be built leaves no listener, open database or lock', async () => {
  const tandem = await startTandem();
  const { origin } = tandem.owner;
  await tandem.stop();
  const read = vi.spyOn(DeviceStore.prototype, 'all').mockImplementationOnce(() => {
    throw new Error('A stored device makes no sense.');
  });
  onTestFinished(() => read.mockRestore());
  await expect(tandem.start()).rejects.toThrow('A stored device makes no sense.');
  expect(existsSync(join(tandem.dataFolder, 'tandem.db-wal'))).toBe(false);
  await tandem.start();
  expect(tandem.owner.origin).toBe(origin);
});

test('a data folder that cannot be used is named, with the way out', async () => {
  const tandem = await startTandem();
  const home = join(tandem.home, 'a file');
  writeFileSync(home, '');
  await expect(startInstance({ ...tandem.options, dataFolder: home })).rejects.toThrow(
    /cannot use .*a file as its data folder .* set TANDEM_HOME/,
  );
});

test('stopping ends a connection that has not finished its TLS handshake', async () => {
  const tandem = await startTandem();
  const { origin } = await tandem.owner.post('pairing');
  const socket = connect(Number(new URL(origin).port), '127.0.0.1').resume();
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  // Connections are accepted in order, so the silent one is in once a later one has been answered.
  await pairDevice(tandem.owner);
  await tandem.stop();
  await expect.poll(() => socket.closed).toBe(true);
});

test('a change of settings during the stop does not bring the remote listener back', async () => {
  const tandem = await startTandem();
  await pairDevice(tandem.owner);
  const { settings, shells, notices } = tandem.services;
  vi.spyOn(shells.processTrees, 'settled').mockImplementationOnce(async () => {
    vi.spyOn(settings, 'values', 'get').mockReturnValue({ ...settings.values, 'remote.host': 'localhost' });
    settings.changed.emit();
    await expect.poll(() => notices.all).toMatchObject([{ text: 'Tandem is quitting.' }]);
  });
  await tandem.stop();
});
