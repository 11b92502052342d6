import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/windows/*.windows.ts'],
    globalSetup: 'test/windows/support/machine.ts',
    // Under Wine each start of PowerShell takes seconds of processor time.
    maxWorkers: 1,
    testTimeout: 180_000,
    hookTimeout: 120_000,
  },
});
