// Slips of the hand, and what the page does about them.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LEAST_PANE_PX } from '../src/shared/layout';
import { type App, MOD } from './support/app';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';
import { test } from './support/shared-app';

// In one worker, so that they share one launch.
test.describe.configure({ mode: 'default' });

async function open(app: App, fields: object = {}) {
  return (await app.owner.post('panes', { view: 'agent', focus: true, ...fields })).block_id;
}

/** A tab of four panes side by side. Gives the last and the one next to it. */
async function fourPanes(app: App) {
  const beside = { from: await open(app), edge: 'right' };
  const [last, next] = [await open(app, beside), await open(app, beside)];
  await open(app, beside);
  await expect(app.panes).toHaveCount(4);
  return { last, next };
}

test('a double click, or a key that is held, closes one pane', async ({ app }) => {
  const { page } = app;
  const { last, next } = await fourPanes(app);
  await app.pane(last).getByRole('button', { name: 'Close Pane' }).click();
  await expect(app.panes).toHaveCount(3);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  for (const key of MOD.split('+')) await page.keyboard.down(key);
  await page.keyboard.down('W');
  await expect(app.panes).toHaveCount(2);
  await page.keyboard.down('W');
  for (const key of ['W', ...MOD.split('+')]) await page.keyboard.up(key);
  await app.command('Reopen Closed Pane');
  await app.command('Reopen Closed Pane');
  await expect(app.pane(last)).toBeVisible();
  await expect(app.pane(next)).toBeVisible();
  await expect(app.panes).toHaveCount(4);
});

test('panes keep their least size, and a split that has no room is refused', async ({ app }) => {
  const { page } = app;
  const banner = page.locator('.notice');
  const narrowest = () =>
    app.panes.evaluateAll((panes) => Math.min(...panes.map((pane) => pane.getBoundingClientRect().width)));
  await app.owner.post(`panes/${(await fourPanes(app)).last}/focus`);
  await page.getByRole('separator').first().hover();
  await page.mouse.down();
  await page.mouse.move(0, 300);
  await page.mouse.up();
  await expect.poll(narrowest).toBeCloseTo(LEAST_PANE_PX.width, -0.5);
  await app.resizeWindow(720, 480);
  await expect.poll(narrowest).toBeCloseTo(LEAST_PANE_PX.width, -0.5);
  await app.shortcut('D');
  await expect(banner).toContainText('no room');
  await expect(app.panes).toHaveCount(4);
  await app.resizeWindow(1200, 780);
  await app.shortcut('D');
  await expect(app.panes).toHaveCount(5);
  await expect(banner).toHaveCount(0);
});

test('a conversation says that its folder is gone, for as long as it is', async ({ app }) => {
  const cwd = join(app.home, 'project');
  mkdirSync(cwd);
  const id = await open(app, { provider: 'claude', cwd });
  await app.owner.delete(`panes/${id}`);
  rmSync(cwd, { recursive: true });
  await app.shortcut('O');
  const strip = app.pane(id).getByText('~/project is gone');
  await expect(strip).toBeVisible();
  await inspect(app.page, 'folder-gone', '.pane:not([hidden])');
  mkdirSync(cwd);
  await expect(strip).toBeHidden();
});

test('a floating panel stays above the composer, however low it is put', async ({ app }) => {
  await open(app, { provider: 'claude' });
  await expect(app.panes.getByLabel('Message', { exact: true })).toBeFocused();
  await app.command('Show or Hide Files Panel');
  await app.shortcut('E');
  await app.press('ArrowUp', ...Array<string>(9).fill('Shift+ArrowDown'), 'Escape');
  await app.panes.getByLabel('Message', { exact: true }).fill('A long draft\n'.repeat(30));
  await app.resizeWindow(900, 480);
  const [panel, composer] = [app.panes.locator('.panel'), app.panes.locator('.composer')];
  const overlap = async () => {
    const [above, below] = [(await panel.boundingBox())!, (await composer.boundingBox())!];
    return above.y + above.height - below.y;
  };
  await expect.poll(overlap).toBeLessThan(1);
});
