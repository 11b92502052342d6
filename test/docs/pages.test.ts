// Keeps the pages equal to the tree, and their links whole.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { memoize } from 'es-toolkit';
import { expect, test } from 'vitest';
import { anchorOf } from './api-reference';

const ROOT = join(import.meta.dirname, '../..');
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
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

const prose = (page: string) => read(page).replaceAll(/^```[^]*?^```/gm, '');

/** A page's links into the repository, each as a path from its top and perhaps a heading's anchor. */
const linksOf = (page: string) =>
  [...prose(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
    path: path ? join(dirname(page), path) : join(page),
    anchor,
  }));

test('every link leads to a file, and to a heading that it has', () => {
  const anchors = memoize((page: string) =>
    [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => anchorOf(heading!)),
  );
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(
        ({ path, anchor }) => !existsSync(join(ROOT, path)) || (anchor && !anchors(path).includes(anchor)),
      )
      .map((link) => ({ page, ...link })),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every other page', () => {
  const linked = linksOf('README.md').map(({ path }) => path);
  expect(PAGES.filter((page) => !linked.includes(join(page)))).toEqual(['README.md']);
});
