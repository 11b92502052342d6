import { test as base, type Browser, expect } from '@playwright/test';
import { App } from './app';
import { closeContexts, launchChromium, SHORT_LIVED } from './browser';
import { withDisplay } from './display';

export { expect };

interface Fixtures {
  /** Prepared but not started, for a test that sets something up first. */
  unstarted: App;
  /** Started, with its first pane at a prompt. */
  app: App;
  chromium: Browser;
}

interface WorkerFixtures {
  display: void;
  /** Gives this worker's Chromium, which is launched at the first call. */
  sharedChromium: () => Promise<Browser>;
  /** Holds an app between two tests that can share it. */
  keptApp: { take(): App | undefined; keep(app: App): void };
}

export const test = base.extend<Fixtures, WorkerFixtures>({
  display: [({}, use) => withDisplay(() => use()), { scope: 'worker', auto: true }],
  keptApp: [
    async ({ display: _display }, use) => {
      const kept: App[] = [];
      await use({ take: () => kept.pop(), keep: (app) => void kept.push(app) });
      await kept.pop()?.dispose();
    },
    { scope: 'worker' },
  ],
  async unstarted({ keptApp }, use) {
    // Two windows on one display would take the keyboard and the clipboard from each other.
    await keptApp.take()?.dispose();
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
  sharedChromium: [
    async ({}, use) => {
      let launched: Promise<Browser> | undefined;
      await use(() => (launched ??= launchChromium([SHORT_LIVED], 'chromium-headless-shell')));
      await (await launched)?.close();
    },
    { scope: 'worker' },
  ],
  async chromium({ sharedChromium }, use) {
    const browser = await sharedChromium();
    await use(browser);
    await closeContexts(browser);
  },
});
