import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // Windows on one display take the keyboard and the clipboard from each other.
  workers: 1,
  forbidOnly: true,
  // Generous, because they only bound a hang.
  timeout: 120_000,
  expect: { timeout: 20_000 },
});
