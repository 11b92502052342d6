// For tests of what happens inside panes. Their `app` is the one that the test before them used, tidied, since a
// launch costs more than most of them do. An app that was restarted, set up differently or failed in is not kept.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { App } from './app';
import { test as base, expect } from './fixtures';

const paneSizes = new WeakMap<App, { rows: number; cols: number }>();

/** What a test can change and `tidy` does not put back. */
async function lastingState(app: App): Promise<string> {
  const { pid, owner, page, dataFolder } = app;
  return JSON.stringify([
    pid,
    readFileSync(join(dataFolder, 'settings.json'), 'utf8'),
    await owner.get('devices'),
    (await owner.get('workspaces')).workspaces.map(({ workspace_id, name }) => [workspace_id, name]),
    await page.evaluate(() => [innerWidth, innerHeight]),
  ]);
}

/** Leaves one new pane at its prompt, an empty history, a HOME with only its profile, and a page just loaded. */
async function tidy(app: App): Promise<void> {
  const { owner, page, home } = app;
  for (const { block_id } of (await owner.get('panes')).panes) await owner.delete(`panes/${block_id}`);
  for (const name of readdirSync(home)) rmSync(join(home, name), { recursive: true, maxRetries: 5 });
  app.writeProfile();
  await owner.delete('history');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.mouse.move(0, 0);
  await page.reload();
  await page.locator('.stage').waitFor();
  // At the size that it will have, so that no late repaint clears a selection or a hover in the middle of a test.
  await owner.post('panes', { view: 'term', focus: true, ...paneSizes.get(app) });
}

export const test = base.extend({
  async app({ keptApp }, use, testInfo) {
    const kept = keptApp.take();
    const app = kept ?? new App();
    let reusable = false;
    try {
      await (kept ? tidy(app) : app.launch());
      const { rows, cols } = await app.owner.get(`shells/${await app.focusedShell()}/screen`);
      paneSizes.set(app, { rows, cols });
      const before = await lastingState(app);
      await use(app);
      reusable = testInfo.status === 'passed' && (await lastingState(app)) === before;
    } finally {
      await (reusable ? keptApp.keep(app) : app.dispose());
    }
    expect(app.pageErrors.splice(0)).toEqual([]);
  },
});
