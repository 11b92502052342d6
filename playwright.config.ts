import { setFlagsFromString } from 'node:v8';
import { defineConfig } from '@playwright/test';

// Each worker loads this. They mostly wait, so optimising their code costs more than it saves.
setFlagsFromString('--no-opt');

export default defineConfig({
  testDir: 'e2e',
  // Only on Linux can each have its own display. On one display, windows take the keyboard from each other.
  // Three keep the smallest machine's two cores busy while one of them waits.
  workers: process.platform === 'linux' ? 3 : 1,
  fullyParallel: true,
  forbidOnly: true,
  // Generous, because they only bound a hang.
  timeout: 120_000,
  expect: { timeout: 20_000 },
});
