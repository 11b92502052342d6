import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '*.install.ts',
  outputDir: '../../test-results/install',
  reporter: 'list',
  // Three of the installs build in the checkout.
  workers: 1,
  forbidOnly: true,
  // Generous, because they only bound a hang, and an install may download every package.
  timeout: 900_000,
  expect: { timeout: 30_000 },
  use: { actionTimeout: 30_000 },
});
