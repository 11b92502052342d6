// Before each run of the unit tests, builds the bundled extensions afresh, for every test's instance to load.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    bundledExtensions: string;
  }
}

export default function setUp(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-bundled-'));
  const script = join(import.meta.dirname, '../../scripts/build-extensions.js');
  execFileSync(process.execPath, [script, folder], { stdio: 'inherit' });
  project.provide('bundledExtensions', folder);
  return () => rmSync(folder, { recursive: true });
}
