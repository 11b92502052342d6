import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pairDevice } from '@test/support/client';
import { startTandem, type TestTandem } from '@test/support/tandem';

const DAY_MS = 86_400_000;
const upload = (tandem: TestTandem, name: string, content: string) =>
  tandem.owner.post(`attachments/upload?name=${encodeURIComponent(name)}`, content);
const stored = (tandem: TestTandem, ...path: string[]) => join(tandem.dataFolder, 'attachments', ...path);

test('the same bytes are stored once under their hash, for the owner alone, and get a copy under each name', async () => {
  const tandem = await startTandem();
  const names = ['notes.txt', 'other.txt', 'notes.txt'];
  const files = await Promise.all(names.map((name) => upload(tandem, name, 'Hello')));
  const id = createHash('sha256').update('Hello').digest('hex');
  expect(files).toMatchObject(names.map((name) => ({ id, name, bytes: 5 })));

  const pathOf = async (file: object) => (await tandem.owner.post('attachments/path', file)).path;
  expect(await Promise.all(files.map(pathOf))).toEqual(
    names.map((name) => stored(tandem, 'named', id, name)),
  );
  const all = readdirSync(stored(tandem), { recursive: true }).map(String);
  expect(all.filter((name) => name.endsWith('original'))).toEqual([join(id, 'original')]);
  expect(all.filter((name) => statSync(stored(tandem, name)).mode & 0o077)).toEqual([]);

  writeFileSync(await pathOf(files[0]), 'An agent changed it');
  expect(readFileSync(await pathOf(files[0]), 'utf8')).toBe('Hello');
});

test('a page or a script is served only as a download, and an empty file is a file', async () => {
  const tandem = await startTandem();
  for (const [name, content] of [
    ['page.html', '<!doctype html><script>alert(1)</script>'],
    ['picture.svg', '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'],
    ['empty.png', ''],
  ] as const) {
    const { id, kind } = await upload(tandem, name, content);
    expect(kind).not.toBe('image');
    const { headers, body } = await tandem.owner.send('GET', `attachments/${id}/original`);
    expect([headers['content-type'], headers['content-disposition'], body]).toEqual([
      'application/octet-stream',
      'attachment',
      content,
    ]);
    expect((await tandem.owner.send('GET', `attachments/${id}/thumb`)).status).toBe(404);
  }
  expect((await tandem.owner.send('GET', 'attachments/..%2Ftandem.db/original')).status).toBe(400);
});

test('an upload that is too large or a form is refused before its body, and one that is cut short leaves nothing', async () => {
  const tandem = await startTandem();
  const tooLarge = await tandem.owner.send('POST', 'attachments/upload', 'start', {
    'Content-Length': String(2 ** 30 + 1),
  });
  expect(tooLarge).toMatchObject({ status: 413, body: { error: expect.stringContaining('1 GiB') } });

  const form = await tandem.owner.send('POST', 'attachments/upload', '--a--', {
    'Content-Type': 'multipart/form-data; boundary=a',
  });
  expect(form).toMatchObject({ status: 400, body: { error: expect.stringContaining('not a form') } });

  const { origin, credential } = tandem.owner;
  const half = request(`${origin}/api/v1/attachments/upload`, {
    method: 'POST',
    headers: { 'X-AuthKey': credential! },
  });
  half.on('error', () => undefined).write('half');
  await expect
    .poll(() => existsSync(stored(tandem, 'incoming')) && readdirSync(stored(tandem, 'incoming')))
    .toHaveLength(1);
  half.destroy();
  await expect.poll(() => readdirSync(stored(tandem), { recursive: true })).toEqual(['incoming']);
});

test('the sweep takes what was never sent after 7 days, what was sent after 30, and what a crash left', async () => {
  const tandem = await startTandem();
  const [unsent, sent] = [await upload(tandem, 'a', 'unsent'), await upload(tandem, 'b', 'sent')];
  await tandem.owner.post('attachments/path', sent);
  mkdirSync(stored(tandem, 'f'.repeat(64)));
  mkdirSync(stored(tandem, 'panes', 'closed'), { recursive: true });
  writeFileSync(stored(tandem, 'incoming', 'half'), '');
  await tandem.restart();
  const goneAfter = async (days: number) => {
    await tandem.services.attachments.sweeper.sweep(Date.now() + days * DAY_MS);
    const { attachments } = await tandem.owner.post('attachments/describe', { attachments: [unsent, sent] });
    return attachments.map(({ gone }: any) => gone ?? false);
  };
  expect(await goneAfter(6.9)).toEqual([false, false]);
  expect(await goneAfter(7.1)).toEqual([true, false]);
  expect(await goneAfter(29.9)).toEqual([true, false]);
  expect(await goneAfter(30.1)).toEqual([true, true]);
  expect(readdirSync(stored(tandem), { recursive: true, encoding: 'utf8' }).toSorted()).toEqual([
    'incoming',
    'named',
    'panes',
  ]);
});

test('one that was deleted by hand has gone, until it is attached again', async () => {
  const tandem = await startTandem();
  const file = await upload(tandem, 'a.txt', 'Hello');
  rmSync(stored(tandem), { recursive: true });
  expect((await tandem.owner.send('POST', 'attachments/path', file)).status).toBe(404);
  expect(await upload(tandem, 'a.txt', 'Hello')).toEqual(file);
});

test('a phone cannot get what was sent only in a private pane', async () => {
  const tandem = await startTandem({ settings: { 'agents.acp': { absent: ['no-such-agent'] } } });
  const pane = await tandem.openPane({ view: 'agent', provider: 'absent' });
  const file = await upload(tandem, 'a.txt', 'Hello');
  await tandem.owner.post(`panes/${pane}/messages`, { attachments: [file] });
  const phone = (await pairDevice(tandem.owner, 'view')).client;
  expect(await phone.get(`attachments/${file.id}/original`)).toBe('Hello');
  await tandem.owner.patch(`panes/${pane}`, { private: true });
  expect((await phone.send('GET', `attachments/${file.id}/original`)).status).toBe(404);
  expect((await phone.send('POST', 'attachments/describe', { attachments: [file] })).status).toBe(404);
});
