import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '@test/support/system/scratch';

const ROOT = join(import.meta.dirname, '../../../..');

const OFFENDING = [
  `export { a } from '@shared/errors';`,
  `export type { B } from '../../src/shared/state';`,
  `import '../../src/main/services';`,
  `export * from './../api/../../src/renderer/workbench';`,
  `export * from '../../src';`,
  `import '../../out/main/index.js';`,
  `import 'electron';`,
  `await import('../../src/main/services');`,
  `await import('@shared/errors');`,
  'await import(`../../${process.title}`);',
  `export type C = import('../../src/shared/state').AppState;`,
  `require('../../src/main/services');`,
];
const ALLOWED = [
  `export type { Pane } from 'tandem-extension';`,
  `import 'react';`,
  `import 'node:fs';`,
  `import './src/own';`,
];

test("the linter keeps a bundled extension from importing the app's internals", () => {
  const project = scratchFolder();
  copyFileSync(join(ROOT, '.oxlintrc.json'), join(project, '.oxlintrc.json'));
  mkdirSync(join(project, 'extensions/nosy'), { recursive: true });
  const lines = [...OFFENDING, ...ALLOWED];
  writeFileSync(join(project, 'extensions/nosy/server.ts'), lines.join('\n'));
  const linter = [join(ROOT, 'node_modules/oxlint/bin/oxlint'), '--format=json'];
  const { stdout } = spawnSync(process.execPath, linter, { cwd: project, encoding: 'utf8' });
  const flagged = new Set(JSON.parse(stdout).diagnostics.map(({ labels }: any) => labels[0].span.line));
  expect(lines.filter((_, index) => flagged.has(index + 1))).toEqual(OFFENDING);
});
