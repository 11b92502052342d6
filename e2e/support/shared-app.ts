// For tests of what happens inside panes. Their `app` is the one that the test before them used, tidied, since a
// launch costs more than most of them do. An app is not kept if the test failed, restarted it, or changed its devices or
// workspaces.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { App } from './app';
import { test as base, expect } from './fixtures';

/** How an app was when it had just been launched. */
async function measure(app: App) {
  const { rows, cols } = await app.owner.get(`shells/${await app.focusedShell()}/screen`);
  const { width, height } = await app.page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  return { rows, cols, width, height, settings: await app.owner.get('settings') };
}

const atLaunch = new WeakMap<App, Awaited<ReturnType<typeof measure>>>();

/** What a test can change and `tidy` does not put back. */
async function lastingState(app: App): Promise<string> {
  const { pid, owner } = app;
  return JSON.stringify([
    pid,
    await owner.get('devices'),
    (await owner.get('workspaces')).workspaces.map(({ workspace_id, name }) => [workspace_id, name]),
  ]);
}

/**
 * Leaves one new pane, an empty history, a HOME with only its profile, the first settings and window size, and a page
 * just loaded.
 */
async function tidy(app: App): Promise<void> {
  const { owner, page, home } = app;
  const { rows, cols, width, height, settings } = atLaunch.get(app)!;
  app.writeSettings({});
  // A pane whose program is just ending may have closed by itself.
  for (const { block_id } of (await owner.get('panes')).panes)
    expect([200, 404]).toContain((await owner.send('DELETE', `panes/${block_id}`)).status);
  for (const name of readdirSync(home)) rmSync(join(home, name), { recursive: true, maxRetries: 5 });
  app.writeProfile();
  await owner.delete('history');
  await expect.poll(() => owner.get('settings'), { intervals: [20] }).toEqual(settings);
  await app.resizeWindow(width, height);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.mouse.move(0, 0);
  await page.reload();
  await page.locator('.stage').waitFor();
  // At the size that it will have, so that no late repaint clears a selection or a hover in the middle of a test.
  await owner.post('panes', { view: 'term', focus: true, rows, cols });
  await app.focusedShell();
}

export const test = base.extend<object, { sharing: void }>({
  // Playwright runs tests with the same worker fixtures together, so no other test comes between two of these.
  sharing: [({}, use) => use(), { scope: 'worker', auto: true }],
  async app({ keptApp }, use, testInfo) {
    const kept = keptApp.take();
    const app = kept ?? new App();
    let reusable = false;
    try {
      if (kept) await tidy(app);
      else {
        await app.launch();
        atLaunch.set(app, await measure(app));
      }
      const before = await lastingState(app);
      await use(app);
      reusable = testInfo.status === 'passed' && (await lastingState(app)) === before;
    } finally {
      await (reusable ? keptApp.keep(app) : app.dispose());
    }
    expect(app.pageErrors.splice(0)).toEqual([]);
  },
});
