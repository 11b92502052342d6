import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test as base, type Browser, expect } from '@playwright/test';
import { App } from './app';
import { launchChromium } from './browser';

export { expect };

interface Fixtures {
  /** Prepared but not started, for a test that sets something up first. */
  unstarted: App;
  /** Started, with its first pane at a prompt. */
  app: App;
  chromium: Browser;
}

export const test = base.extend<Fixtures, { display: void }>({
  // Each worker has a display of its own, so that no window appears on the user's or takes another's keyboard.
  display: [
    async ({}, use) => {
      if (process.platform !== 'linux') return use();
      const flags = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
      const server = spawn('Xvfb', flags, { stdio: ['ignore', 'pipe', 'ignore'] });
      const [number] = await once(server.stdout, 'data');
      process.env.DISPLAY = `:${String(number).trim()}`;
      await use();
      server.kill();
    },
    { scope: 'worker', auto: true },
  ],
  async unstarted({}, use) {
    const app = new App();
    await use(app);
    await app.dispose();
    expect(app.pageErrors).toEqual([]);
  },
  async app({ unstarted }, use) {
    await unstarted.launch();
    await unstarted.focusedShell();
    await use(unstarted);
  },
  async chromium({}, use) {
    const browser = await launchChromium();
    await use(browser);
    await browser.close();
  },
});
