import { resolve } from 'node:path';
import { partition } from 'es-toolkit';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These take far longer than their size suggests, and a long file that starts last leaves the cores idle. */
const SLOW = /\/(terminal\/sharing|machines|test\/limits)\/|\/fuzz\/routes/;

/** With no earlier run to go by, vitest starts the largest files first. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return partition(await super.sort(files), ({ moduleId }) => SLOW.test(moduleId)).flat();
  }
}

export default defineConfig({
  resolve: {
    alias: {
      '@shared': resolve(import.meta.dirname, 'src/shared'),
      '@system': resolve(import.meta.dirname, 'src/system'),
      '@main': resolve(import.meta.dirname, 'src/main'),
      '@test': resolve(import.meta.dirname, 'test'),
    },
  },
  test: {
    include: ['{src,test,extensions}/**/*.test.ts'],
    globalSetup: 'test/support/bundled.ts',
    // Node itself loads extensions, as it does in the app.
    server: { deps: { external: [/\?generation=/, /data\/extensions\//, /\/tandem-bundled-/] } },
    // Generous, because they only bound a hang: tests wait on conditions, and none measures time.
    testTimeout: 90_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    // More than twice the smallest machine's cores, since much of a test is waiting for a shell.
    maxWorkers: 5,
    sequence: { sequencer: SlowFirst },
    // With every core busy, the last tier of the compiler and the collector's threads cost more than they save.
    execArgv: ['--max-opt=2', '--single-threaded-gc'],
    // Loading the services afresh for each file costs more than many files' tests. So a test puts back whatever
    // global it changes, and none replaces a module.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
  },
});
