import { expect, test } from 'vitest';
import { lint } from '../support/lint';

const OFFENDING = [
  `export { a } from '@shared/errors';`,
  `export type { B } from '../../src/shared/state';`,
  `import '../../src/main/app/services';`,
  `export * from './../api/../../src/renderer/workbench/workbench';`,
  `export * from '../../src';`,
  `import '../../out/main/index.js';`,
  `import 'electron';`,
  `await import('../../src/main/app/services');`,
  `await import('@shared/errors');`,
  'await import(`../../${process.title}`);',
  `export type C = import('../../src/shared/state').AppState;`,
  `require('../../src/main/app/services');`,
];
const ALLOWED = [
  `export type { Pane } from 'tandem-extension';`,
  `import 'react';`,
  `import 'node:fs';`,
  `import './src/own';`,
];

test("the linter keeps a bundled extension from importing the app's internals", () => {
  const file = 'extensions/nosy/server.ts';
  const refused = lint({ [file]: [...OFFENDING, ...ALLOWED] });
  expect([...OFFENDING, ...ALLOWED].filter((line) => refused[`${file}: ${line}`])).toEqual(OFFENDING);
});
