import { mkdirSync, readdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { extensionFolder, install, route, summaryOf, turn } from '@test/support/extensions/folder';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem, TestTandem } from '@test/support/tandem';

const copies = (tandem: TestTandem) =>
  readdirSync(join(tandem.dataFolder, 'extensions')).filter((name) => name !== 'package.json');

test('an installed extension is a copy, switches with no restart, keeps its state across one, and is removed', async () => {
  const tandem = await startTandem();
  const folder = extensionFolder(
    route('/', `({ ok: true })`),
    { client: 'ui/c.js', styles: 's.css' },
    { 'ui/c.js': '// é', 's.css': 'a {}' },
  );
  const first = await tandem.owner.post('extensions', { folder });
  expect(first).toMatchObject({ name: 'notes', state: 'on', bundled: false, has_client: true });
  rmSync(join(folder, 'server.js'));
  expect(await tandem.owner.get('extensions/notes/client')).toEqual({ script: '// é', styles: 'a {}' });
  await tandem.restart();
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ ok: true });

  await turn(tandem, false);
  expect((await tandem.owner.send('GET', '/api/x/notes')).status).toBe(404);
  expect((await tandem.owner.send('GET', 'extensions/notes/client')).status).toBe(409);
  await tandem.restart();
  expect(summaryOf(tandem)?.state).toBe('off');
  const [again, twice] = await Promise.all([turn(tandem, true), turn(tandem, true)]);
  expect(again).toEqual(twice);
  expect(again.generation).not.toBe(first.generation);
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ ok: true });

  await tandem.owner.delete('extensions/notes');
  expect(copies(tandem)).toEqual([]);
  await tandem.restart();
  expect(summaryOf(tandem)).toBeUndefined();
});

test('an upgrade loads new code, imported files too, and one that fails leaves the earlier version running', async () => {
  const tandem = await startTandem();
  const body = route('/', `import('./part.js').then(({ word }) => ({ word }))`);
  await install(tandem, body, {}, { 'part.js': `export const word = 'old'` });
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ word: 'old' });
  await install(tandem, body, { version: '2' }, { 'part.js': `export const word = 'new'` });
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ word: 'new' });
  await expect(install(tandem, `throw new Error('Oh no')`, { version: '3' })).rejects.toThrow(
    'earlier version was kept: Oh no',
  );
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ word: 'new' });
  expect(copies(tandem)).toHaveLength(1);
  await tandem.restart();
  expect(summaryOf(tandem)).toMatchObject({ version: '2', state: 'on' });
});

test('a folder that cannot be installed is refused with the cause, and leaves nothing', async () => {
  const tandem = await startTandem();
  const changed = (change: (folder: string) => void) => {
    const folder = extensionFolder('');
    change(folder);
    return folder;
  };
  const cases: [string, string][] = [
    ['notes', 'not an absolute path'],
    [scratchFolder(), 'There is no tandem-extension.json'],
    [extensionFolder('', {}, { 'tandem-extension.json': '{' }), 'not valid JSON'],
    [extensionFolder('', {}, { 'tandem-extension.json': '[]' }), 'must hold an object'],
    [extensionFolder('', { name: '../Notes' }), 'name: must be lower-case'],
    [extensionFolder('', { title: undefined }), 'title: is required'],
    [extensionFolder('', { server: undefined }), 'must name a server half'],
    [extensionFolder('', { server: 'gone.js' }), 'there is no file'],
    [extensionFolder('', { server: '../server.js' }), 'stays inside the folder'],
    [extensionFolder('', { client: 'c.tsx' }, { 'c.tsx': '' }), 'must be JavaScript'],
    [changed((folder) => symlinkSync(tandem.home, join(folder, 'out'))), 'leads out of the folder'],
    [changed((folder) => symlinkSync('.', join(folder, 'loop'))), 'a folder that holds it'],
    [changed((folder) => symlinkSync('gone', join(folder, 'link'))), 'leads nowhere'],
    [changed((folder) => truncateSync(join(folder, 'server.js'), 65 * 2 ** 20)), 'more than 64 MiB'],
    [extensionFolder('', {}, { 'server.js': 'export const x = 1' }), 'is not a function'],
    [extensionFolder('}}'), 'it was not installed'],
    [extensionFolder(`tandem.addRoute({ method: 'PUT' })`), 'addRoute: method'],
    [extensionFolder(route('/:a', '1') + route('/:b', '1')), 'already a route'],
    [
      extensionFolder(
        `tandem.addTool({ name: 'run', description: 'x', input: { type: 'object' }, run() {} })`,
      ),
      'Tandem already has a tool',
    ],
  ];
  for (const [folder, cause] of cases) {
    const { status, body } = await tandem.owner.send('POST', 'extensions', { folder });
    expect(body.error).toContain(cause);
    expect([400, 413]).toContain(status);
  }
  expect(summaryOf(tandem)).toBeUndefined();
  expect(copies(tandem)).toEqual([]);
});

test("a bundled one's removal lasts and can be undone, and meanwhile another may take its name", async () => {
  const tandem = new TestTandem();
  const bundled = join(tandem.options.build, 'extensions');
  rmSync(bundled);
  mkdirSync(bundled);
  writeFileSync(join(bundled, '.DS_Store'), '');
  symlinkSync(extensionFolder(route('/', `({ from: 'bundled' })`)), join(bundled, 'notes'));
  symlinkSync(extensionFolder('', { name: 'shy', on_by_default: false }), join(bundled, 'shy'));
  await tandem.start();
  expect(tandem.services.state().extensions).toMatchObject([
    { name: 'notes', state: 'on', bundled: true },
    { name: 'shy', state: 'off' },
  ]);
  const mine = route('/', `({ from: 'outside' })`);
  await expect(install(tandem, mine)).rejects.toThrow('remove that one first');
  await tandem.owner.delete('extensions/notes');
  await tandem.restart();
  expect(summaryOf(tandem)?.state).toBe('removed');
  await install(tandem, mine);
  await tandem.restart();
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ from: 'outside' });
  await tandem.owner.delete('extensions/notes');
  expect(summaryOf(tandem)).toMatchObject({ state: 'removed', bundled: true });
  await turn(tandem, true);
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ from: 'bundled' });
});

test('one whose copy has been damaged is listed as off, with the cause, and can be removed', async () => {
  const tandem = await startTandem();
  await install(tandem, '');
  await tandem.stop();
  rmSync(join(tandem.dataFolder, 'extensions', copies(tandem)[0]!, 'server.js'));
  await tandem.start();
  expect(summaryOf(tandem)).toMatchObject({
    state: 'off',
    error: expect.stringContaining('no file "server.js"'),
  });
  await tandem.owner.delete('extensions/notes');
  expect(tandem.services.notices.all).toEqual([]);
});

test("nothing loads from a pane's folder", async () => {
  const tandem = await startTandem();
  await tandem.openPane({ view: 'agent', cwd: extensionFolder('') });
  await tandem.restart();
  expect(summaryOf(tandem)).toBeUndefined();
});
