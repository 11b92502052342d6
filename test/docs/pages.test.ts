// Keeps the pages that describe the code equal to the tree.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test.each(['src/main', 'src/renderer'])('the architecture has a row for each folder of %s', (folder) => {
  const [table = ''] = read('docs/architecture.md').split(`| In \`${folder}\` |`)[1]!.split('\n\n');
  const rows = [...table.matchAll(/^\| `(\w+)` \|/gm)].map(([, name]) => name!);
  const folders = readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'public')
    .map(({ name }) => name);
  expect(rows.toSorted()).toEqual(folders.toSorted());
});

test.each(PAGES)('every source file that %s names exists', (page) => {
  const named = read(page).matchAll(
    /[`(](?:\.\.\/)?((?:src|test|e2e|resources\/shell|scripts)\/[\w./-]+|[\w-]+\/[\w./-]+\.tsx?)[`)]/g,
  );
  const missing = [...named]
    .map(([, path]) => path!)
    .filter((path) => !['', 'src', 'src/main'].some((base) => existsSync(join(ROOT, base, path))));
  expect(missing).toEqual([]);
});
