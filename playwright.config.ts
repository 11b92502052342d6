import { subscribe } from 'node:diagnostics_channel';
import type { ClientRequest } from 'node:http';
import { defineConfig } from '@playwright/test';

// The workers run on Electron's Node. What their tests start must not: the `tandem` command is for the user's own Node.
if (process.env.TEST_WORKER_INDEX && process.env.TANDEM_TEST_NODE) {
  process.execPath = process.env.TANDEM_TEST_NODE;
  delete process.env.ELECTRON_RUN_AS_NODE;
}

// Playwright offers to compress its connection to Electron, which on one machine only costs both ends time.
subscribe('http.client.request.created', (message) => {
  const { request } = message as { request: ClientRequest };
  if (request.path.startsWith('/devtools/')) request.removeHeader('Sec-WebSocket-Extensions');
});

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
