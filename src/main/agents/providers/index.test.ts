import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { KnownProvider } from '@shared/providers';

const ROOT = resolve(import.meta.dirname, '../../../..');
const LISTS = ['src/shared/providers/index.ts', 'src/main/agents/providers/index.ts'];
/** They describe what earlier releases stored, which no change to the lists may alter. */
const MIGRATIONS = 'src/main/storage/database/migrations.ts';

const PRODUCT = ['src', 'extensions']
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && /(?<!\.test)\.(tsx?|js|css|html)$/.test(entry.name))
  .map(({ parentPath, name }) => relative(ROOT, join(parentPath, name)).replaceAll('\\', '/'));

test.each(KnownProvider.options)('only its facts, its folder and the two lists name %s', (id) => {
  const naming = PRODUCT.filter((path) => readFileSync(join(ROOT, path), 'utf8').toLowerCase().includes(id));
  const outside = naming.filter(
    (path) => path !== MIGRATIONS && !path.startsWith(`src/main/agents/providers/${id}/`),
  );
  expect(new Set(outside)).toEqual(new Set([`src/shared/providers/${id}.ts`, ...LISTS]));
});
