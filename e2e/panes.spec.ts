// Slips of the hand, and what the page does about them.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LEAST_PANE_PX } from '../src/shared/layout';
import { MOD } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';

test('no slip closes two panes or crushes one, and complaints go with their cause', async ({ app }) => {
  const { page, owner } = app;
  const open = async (fields: object) => (await owner.post('panes', { view: 'agent', ...fields })).block_id;
  const banner = page.locator('.notice');
  const narrowest = () =>
    app.panes.evaluateAll((panes) => Math.min(...panes.map((pane) => pane.getBoundingClientRect().width)));
  const first = await open({ focus: true });
  const split = () => open({ from: first, edge: 'right', focus: true });

  await test.step('a double click, or a key that is held, closes one pane', async () => {
    const last = await split();
    const next = await split();
    await split();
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

  await test.step('panes keep their least size, and a split that has no room is refused', async () => {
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

  await test.step('a conversation says that its folder is gone, for as long as it is', async () => {
    const cwd = join(app.home, 'project');
    mkdirSync(cwd);
    const id = await open({ provider: 'claude', cwd, focus: true });
    await owner.delete(`panes/${id}`);
    rmSync(cwd, { recursive: true });
    await app.shortcut('O');
    const strip = app.pane(id).getByText('~/project is gone');
    await expect(strip).toBeVisible();
    await inspect(page, 'folder-gone', '.pane:not([hidden])');
    mkdirSync(cwd);
    await expect(strip).toBeHidden();
  });

  await test.step('a floating panel stays above the composer, however low it is put', async () => {
    await app.command('Show or Hide Files Panel');
    await app.shortcut('E');
    for (const key of ['ArrowUp', ...Array<string>(9).fill('Shift+ArrowDown'), 'Escape'])
      await page.keyboard.press(key);
    await app.panes.getByLabel('Message', { exact: true }).fill('A long draft\n'.repeat(30));
    await app.resizeWindow(900, 480);
    const [panel, composer] = [app.panes.locator('.panel'), app.panes.locator('.composer')];
    const overlap = async () => {
      const [above, below] = [(await panel.boundingBox())!, (await composer.boundingBox())!];
      return above.y + above.height - below.y;
    };
    await expect.poll(overlap).toBeLessThan(1);
  });
});
