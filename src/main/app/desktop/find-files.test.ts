import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findFiles } from './find-files';

const ROOM = { files: 128, bytes: 1000 };

function project(...names: string[]) {
  const root = mkdtempSync(join(tmpdir(), 'tandem-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const name of names) {
    mkdirSync(dirname(join(root, 'app', name)), { recursive: true });
    writeFileSync(join(root, 'app', name), 'four');
  }
  return join(root, 'app');
}

test('a folder is listed in order, without tooling, loops, broken links or what lies outside it', async () => {
  const app = project('b10', 'b2', 'A/z', '.git/HEAD', 'A/node_modules/x/y', '../secret');
  for (const [name, target] of Object.entries({ loop: '.', self: 'self', out: '../secret', same: 'b2' }))
    symlinkSync(target, join(app, name));
  const { files, skipped } = await findFiles(app, ROOM);
  expect(files.map(({ name }) => name)).toEqual(['app/A/z', 'app/b2', 'app/b10', 'app/same']);
  expect(skipped.map(({ name, reason }) => `${name} ${reason}`)).toEqual([
    'app/.git tooling',
    'app/A/node_modules tooling',
    'app/loop link',
    'app/out link',
    'app/self unreadable',
  ]);
});

test('the walk ends with the first file that passes either limit', async () => {
  const app = project('a', 'b', 'c', 'd');
  expect((await findFiles(app, { ...ROOM, files: 1 })).files).toHaveLength(2);
  expect((await findFiles(app, { ...ROOM, bytes: 8 })).files).toHaveLength(3);
});

test('a file stands for itself, even one that is missing', async () => {
  const app = project('a');
  expect((await findFiles(join(app, 'a'), ROOM)).files).toMatchObject([{ name: 'a', size: 4 }]);
  expect((await findFiles(join(app, 'b'), ROOM)).files).toMatchObject([{ name: 'b', size: 0 }]);
});
