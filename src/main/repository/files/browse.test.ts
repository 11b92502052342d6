import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { write } from '@test/support/repository/repository';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { FOLDER_ENTRIES, listFolder, PREVIEW_BYTES, previewFile } from './browse';

test('a folder lists its subfolders first, follows links, and stops at a limit', async () => {
  const root = scratchFolder();
  for (const name of ['a10', 'a2', 'z/file', '.git/HEAD']) write(root, name);
  symlinkSync('z', join(root, 'link'));
  symlinkSync('loop', join(root, 'loop'));
  const { entries, cut } = await listFolder(root);
  expect(entries.map(({ name, kind }) => `${kind} ${name}`).join()).toBe(
    'folder link,folder z,file a2,file a10,special loop',
  );
  expect(cut).toBe(false);
  for (let index = 0; index < FOLDER_ENTRIES; index++) write(root, `z/${index}`, '');
  expect(await listFolder(join(root, 'z'))).toMatchObject({ entries: { length: FOLDER_ENTRIES }, cut: true });
  await expect(listFolder(join(root, 'a2'))).rejects.toThrow('not a folder');
});

test.each(['utf-16', 'cp932', 'cp1251'])('a file in %s is previewed as its text', async (encoding) => {
  const path = join(scratchFolder(), 'staff.csv');
  const text = encoding === 'cp932' ? '氏名,部署\n山﨑健,営業\n' : 'Имя;Город\n';
  writeFileSync(path, encode(text, encoding));
  expect(await previewFile(path)).toEqual({ kind: 'text', text, cut: false });
});

test('a preview ends at a whole character, and reads no binary file, pipe or folder', async () => {
  const root = scratchFolder();
  const preview = (name: string) => previewFile(join(root, name));
  write(root, 'large', `a${'é'.repeat(PREVIEW_BYTES)}`);
  write(root, 'binary', 'a\0');
  execFileSync('mkfifo', [join(root, 'pipe')]);
  expect(await preview('large')).toEqual({
    kind: 'text',
    text: `a${'é'.repeat(PREVIEW_BYTES / 2 - 1)}`,
    cut: true,
  });
  expect(await preview('binary')).toMatchObject({ kind: 'binary', text: '' });
  for (const name of ['pipe', '.']) expect(await preview(name)).toMatchObject({ kind: 'special' });
  await expect(preview('gone')).rejects.toMatchObject({ status: 404 });
});

test('bad input is refused, and an arrangement goes and comes back with its pane', async () => {
  const tandem = await startTandem();
  const { owner } = tandem;
  const id = await tandem.openPane({ view: 'agent' });
  const float = { x: 0, y: 0, width: 1, height: 1 };
  const slots = (...ids: string[]) =>
    ids.map((name) => ({ id: name, open: true, place: 'left', size: 0.5, float }));
  await owner.post(`panes/${id}/panels`, { panels: slots('a', 'b') });
  for (const [path, body] of [
    [`panes/${id}/panels`, { panels: slots('a', 'b', 'c') }],
    [`panes/${id}/panels`, { panels: slots('a', 'a') }],
    ['files/list', { path: 'relative' }],
    ['git/diff', { top: tandem.home, base: 'HEAD', name: 'a' }],
  ] as const)
    expect((await owner.send('POST', path, body)).status).toBe(400);
  expect(await owner.get('panels')).toEqual({ panes: [{ id, panels: slots('a', 'b') }] });
  await owner.delete(`panes/${id}`);
  expect(await owner.get('panels')).toEqual({ panes: [] });
  const { block_id: again } = await owner.post('panes/reopen');
  expect(await owner.get('panels')).toEqual({ panes: [{ id: again, panels: slots('a', 'b') }] });
});
