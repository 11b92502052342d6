import { readFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { arrange, prepare } from '../demo/stage.js';
import { ROOT } from './support/app';
import { expect, test } from './support/fixtures';

test('the demo plays through: a failing test, an approved edit, and a password', async ({
  unstarted: app,
}) => {
  Object.assign(app.env, prepare(app, { ...app.env, TANDEM_DEMO_WORD_MS: '0' }));
  await app.launch();
  await app.resizeWindow(1440, 960);
  const pane = app.pane(await arrange(app));
  const divider = app.page.locator('.stage .splitter[aria-orientation=vertical]');
  for (let step = 0; step < 3; step++) await divider.press('ArrowRight');
  const tests = app.page.getByLabel('Workspaces').getByRole('button', { name: 'tests' });
  await pane.getByLabel('Message', { exact: true }).focus();
  await expect(pane).toContainText('a script, not a model');
  await expect(tests.getByLabel('failed')).toBeVisible();

  await expect(pane.getByRole('region', { name: 'Approval' })).toContainText('item.quantity');
  await pane.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(pane).toContainText('I will not see it.');
  expect(readFileSync(join(app.home, 'shop/cart.js'), 'utf8')).toContain('item.cents * item.quantity');
  await expect(tests.getByLabel('done')).toBeVisible();
  await expect(pane.locator('.xterm-rows')).toContainText('Password for staging:');

  await expect(pane.locator('input[type=password]')).toBeFocused();
  await expect(pane.getByRole('button', { name: /^Permission mode/ })).toHaveCount(0);

  const path = process.env.TANDEM_SCREENSHOT;
  if (path) {
    await app.page.mouse.move(0, 400);
    await app.page.screenshot({ path, animations: 'disabled' });
    const shown = await app.page.locator('body').innerText();
    for (const local of [tmpdir(), ROOT, hostname()]) expect(shown).not.toContain(local);
  }

  await app.enter('hunter2');
  await expect(pane).toContainText('I got the result and never the password.');
  await expect(pane).not.toContainText('hunter2');
  const composer = pane.getByLabel('Message', { exact: true });
  await expect(composer).toBeFocused();
  await expect(composer).toHaveValue('');
  await composer.fill('Explain\n\n```\nthis\n```\n');
  await pane.getByRole('button', { name: 'Send' }).click();
  await expect(pane.locator('.user-message').last().locator('> *')).toHaveText(['Explain', 'this']);
  await expect(pane).toContainText('I am a script, so I cannot understand that.');
});
