import { until } from '../test/support/wait';
import { openPhone, pairPhone } from './support/browser';
import { expect, test } from './support/fixtures';
import { recordTexts, withClockStopped } from './support/moments';

test('a person, an agent and a phone share one shell', async ({ app, chromium }) => {
  const { page } = app;
  const pane = await app.focusedShell();
  const agent = await app.agentOf(pane);
  const bar = page.locator('.drawer-bar');

  // The person opens the drawer and sets a variable.
  await page.getByRole('button', { name: 'Open or Fold Drawer' }).click();
  const shell_id = await app.focusedShell(pane);
  await app.enter('GREETING=hello-from-the-person');
  await app.shows(shell_id, /person\n\$$/);

  // The agent joins that same shell and, once the person has stopped typing, prints the variable.
  expect(await agent.post('ptyshell/create')).toMatchObject({ shell_id, shell: 'bash' });
  await until(
    () => agent.post('ptyshell/input', { shell_id, text: 'echo "agent sees $GREETING"\r' }),
    ({ written }) => written,
  );
  await expect(app.drawn(shell_id)).toContainText('agent sees hello-from-the-person');
  expect((await agent.post('ptyshell/read', { shell_id, format: 'text' })).content).toContain(
    '\nagent sees hello-from-the-person\n',
  );

  // During the lease the person's keys are dropped, and the badge flashes.
  const flashed = await recordTexts(app, '.drawer-bar [data-flash]');
  await withClockStopped(app, async () => {
    await agent.post('ptyshell/input', { shell_id, text: '' });
    await expect(bar).toContainText('Agent is using this shell');
    await page.keyboard.type('qqq');
    await expect.poll(flashed).toEqual(['Agent is using this shell']);
  });

  // The lease lapses by itself, and they work again. Nothing was queued.
  await expect(bar).toContainText('Agent has joined this shell');
  await app.enter('echo back-$((40+2))');
  expect(await app.shows(shell_id, 'back-42')).not.toContain('qqq');

  // A phone pairs from the dialog's link, and sees that shell live.
  await page.getByRole('button', { name: 'Pair a Device' }).click();
  await expect(page.getByLabel('Pairing QR code')).toBeVisible();
  const phone = await openPhone(chromium);
  await pairPhone(phone, await page.getByLabel('Pairing link').innerText());
  await expect(page.getByText('Android phone is paired.')).toBeVisible();
  await page.keyboard.press('Escape');
  await phone.getByRole('link', { name: 'Shared shell' }).tap();
  await expect(phone.locator('.xterm-rows')).toContainText('agent sees hello-from-the-person');
  await expect(phone.getByLabel('Connection')).toHaveText('Live');
  await app.enter('echo live-$((6*7))');
  await expect(phone.locator('.xterm-rows')).toContainText('live-42');
  expect(phone.url()).not.toContain('code=');

  // Revoking cuts it off.
  const token = await phone.evaluate(() => localStorage.getItem('tandem.token'));
  await app.menu('phone.pair');
  await page.getByRole('button', { name: 'Revoke Android phone' }).click();
  await expect(phone.getByRole('heading', { name: 'access was revoked' })).toBeVisible();
  await expect(phone.locator('.xterm')).toHaveCount(0);
  expect((await app.owner.as(token!).send('GET', '/agentmux/viewer/hello')).status).toBe(401);
});
