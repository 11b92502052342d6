// Keeps the generated references equal to the code. `npm run docs` rewrites them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiReference } from './api-reference';
import { commandReference } from './command-reference';

const MARK = '<!-- `npm run docs` writes the rest of this page. -->';

test.each([
  ['api-reference.md', apiReference],
  ['cli.md', commandReference],
])('%s has the reference that the code gives', async (name, generate) => {
  const path = join(import.meta.dirname, '../../docs', name);
  const [introduction, old] = readFileSync(path, 'utf8').replaceAll('\r\n', '\n').split(MARK);
  expect(old).toBeDefined();
  await expect(`${introduction}${MARK}\n\n${generate()}\n`).toMatchFileSnapshot(path);
});
