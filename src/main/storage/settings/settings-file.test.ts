import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { encode as encodeAs } from 'iconv-lite';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { SettingsFile } from './settings-file';

const sized = (size: number) => `{"font.size": ${size}}`;

function open(prepare: (path: string, folder: string) => void = () => {}) {
  const folder = scratchFolder();
  const path = join(folder, 'settings.json');
  prepare(path, folder);
  const reports: string[] = [];
  const file = new SettingsFile(path, { mac: false, report: (text) => reports.push(text) });
  onTestFinished(() => file.close());
  const set = (values: Record<string, unknown>) => file.update({ set: values, reset: [] });
  const reaches = (size: number) => expect.poll(() => file.values['font.size']).toBe(size);
  return { folder, path, file, reports, set, reaches };
}

function saveByRename(path: string, text: string): void {
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
}

test('it follows a file that is created, replaced, deleted and written again', async () => {
  const { path, reaches } = open();
  for (const size of [14, 15]) {
    saveByRename(path, sized(size));
    await reaches(size);
  }
  rmSync(path);
  await reaches(13);
  writeFileSync(path, sized(16));
  await reaches(16);
});

test('it follows and keeps a link into dotfiles, even when their folder is made anew', async () => {
  const dotfiles = join(scratchFolder(), 'dotfiles');
  const target = join(dotfiles, 'tandem.json');
  const { path, set, reaches } = open((link) => symlinkSync(target, link));
  mkdirSync(dotfiles);
  writeFileSync(target, sized(14));
  await reaches(14);
  rmSync(dotfiles, { recursive: true });
  await reaches(13);
  mkdirSync(dotfiles);
  saveByRename(target, sized(15));
  await reaches(15);

  chmodSync(target, 0o664);
  set({ 'font.size': 16 });
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(readFileSync(target, 'utf8')).toBe(sized(16));
  expect(statSync(target).mode & 0o777).toBe(0o664);
});

test.each<[string, (text: string) => Buffer]>([
  ['UTF-8 with a BOM', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16LE with no BOM', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
])('a file in %s is read, and stays so when edited', (_name, encode) => {
  const text = '{\r\n  // Größe\r\n  "font.size": 14,\r\n  "font.family": "Café",\r\n}\r\n';
  const { path, file, set } = open((at) => writeFileSync(at, encode(text)));
  expect(file.state).toMatchObject({ values: { 'font.family': 'Café' }, problems: [] });
  set({ 'font.size': 15 });
  expect(readFileSync(path)).toEqual(encode(text.replace('14', '15')));
  set({ 'font.family': '等宽' });
  expect(file.values['font.family']).toBe('等宽');
});

test('a file in another code page is read, says that this is a guess, and stays so when edited', () => {
  const text = '{\n  // Мои настройки\n  "font.size": 14,\n  "worktrees.folder": "/дом/проекты"\n}\n';
  const { path, file, set } = open((at) => writeFileSync(at, encodeAs(text, 'cp1251')));
  expect(file.state).toMatchObject({
    values: { 'worktrees.folder': '/дом/проекты' },
    problems: [
      { key: 'worktrees.folder', message: expect.stringContaining('Windows-1251, which is a guess') },
    ],
  });
  set({ 'font.size': 15 });
  expect(readFileSync(path)).toEqual(encodeAs(text.replace('14', '15'), 'cp1251'));
});

test('a syntax error keeps the settings that worked, and the file as it is', async () => {
  const { path, file, reports, set } = open((at) => writeFileSync(at, '{"remote.host": "::1"}'));
  writeFileSync(path, '{\n"remote.ho');
  await expect.poll(() => reports).toEqual([expect.stringContaining(`${path}:2: Syntax error`)]);
  expect(file.values['remote.host']).toBe('::1');
  expect(() => set({ 'font.size': 14 })).toThrow('syntax error on line 2');
  expect(readFileSync(path, 'utf8')).toBe('{\n"remote.ho');
});

test('an edit keeps what was saved a moment before it', () => {
  const { path, file, set } = open();
  writeFileSync(path, sized(14));
  set({ 'remote.port': 1 });
  expect(file.values).toMatchObject({ 'font.size': 14, 'remote.port': 1 });
});

test('a new file refers to a schema with descriptions and defaults', () => {
  const { folder, path, set } = open();
  set({});
  const reference = /"\$schema": "(.*)"/.exec(readFileSync(path, 'utf8'))![1]!;
  const { properties } = JSON.parse(readFileSync(join(folder, reference), 'utf8'));
  expect(properties['terminal.scrollback']).toMatchObject({ default: 5000, description: expect.any(String) });
  expect(properties['keys.tab.new'].default).toBe('Mod+T');
});

test('files that cannot be read or written are reported, and stop nothing', () => {
  const { file, reports, set } = open((path, folder) => {
    mkdirSync(path);
    mkdirSync(join(folder, 'settings.schema.json'));
  });
  expect(reports).toEqual([
    expect.stringContaining('Could not write'),
    expect.stringContaining('cannot be read'),
  ]);
  expect(file.values).toMatchObject({ 'font.size': 13, 'remote.host': '127.0.0.1' });
  expect(() => set({ 'font.size': 14 })).toThrow('Could not change');
});

test('the API sets and resets keys, all or none, for the owner only', async () => {
  const tandem = await startTandem({ settings: { 'font.size': 20, 'keys.tab.next': 'F2' } });
  const { owner } = tandem;
  for (const [body, named] of [
    [{ set: { 'font.size': 14, 'terminal.scrollback': -1 } }, 'terminal.scrollback'],
    [{ set: { 'keys.tab.new': 'F2' } }, 'keys.tab.next'],
    [{ reset: ['font.sise'] }, 'font.sise'],
    [{ 'font.size': 14 }, 'font.size'],
  ] as const) {
    expect(await owner.send('PATCH', 'settings', body)).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining(named) },
    });
  }
  expect((await owner.get('settings')).values['font.size']).toBe(20);

  const after = await owner.patch('settings', {
    set: { 'keys.tab.new': 'F2', 'keys.tab.next': null },
    reset: ['font.size'],
  });
  expect(after).toMatchObject({ values: { 'font.size': 13 }, keys: { 'tab.new': 'F2', 'tab.next': null } });
  const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
  expect((await agent.send('PATCH', 'settings', {})).status).toBe(403);
});
