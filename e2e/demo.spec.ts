// The demo, used as docs/first-steps.md says. The manual's pictures are taken on the way.
import { arrange, prepare } from '../demo/stage.js';
import { openPhone, pairPhone } from './support/browser';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { PICTURES, savePicture } from './support/pictures';
import { story } from './support/story';

const scene = story(async ({ app, withChromium }) => {
  Object.assign(app.env, prepare(app, { ...app.env, TANDEM_DEMO_WORD_MS: '0' }));
  await app.launch();
  await app.resizeWindow(1440, 720);
  const pane = app.pane(await arrange(app));
  const row = (task: string) => app.rows.filter({ hasText: task });
  const inbox = app.page.getByRole('dialog', { name: 'Inbox' });
  return { app, page: app.page, pane, row, inbox, withChromium };
});

test('the sidebar tells four agents apart, by their words, changes, checks and ports', async () => {
  const { app, page, row } = scene();
  await expect(row('Fix the failing test')).toContainText(/Change cart\.js.*Scripted demo.*:\d+/);
  await expect(row('Add discount codes')).toContainText(/Two codes now work.*\+13 test passed:\d+/);
  await expect(row('Charge sales tax')).toContainText('test failed');
  await expect(row('Charge sales tax').locator('.row-main').getByLabel('failed')).toBeVisible();
  await expect(row('Add a health check').getByLabel('needs you')).toBeVisible();
  await expect(row('node server.js').getByLabel('service')).toBeVisible();
  await inspect(page, 'day');
  if (PICTURES) {
    await savePicture(page, 'window');
    await app.shortcut('I');
    const launcher = page.getByRole('dialog', { name: 'New agent' });
    await launcher.getByLabel('First message').fill('Add gift cards');
    await expect(launcher).toContainText('Attempts');
    await savePicture(page, 'launcher', launcher);
    await app.press('Escape');
  }
});

test('finished work stays marked when it has been seen, and not when it has been reviewed', async () => {
  const { app, page, row } = scene();
  const done = row('Add discount codes');
  await expect(done).toHaveAttribute('data-unread');
  await done.locator('.row-main').click();
  await expect(done).not.toHaveAttribute('data-unread');
  await expect(done.locator('.row-main').getByLabel('done')).toBeVisible();
  await done.locator('.sidebar-review').click();
  const review = page.getByRole('dialog', { name: 'Review' });
  await expect(review).toContainText('PERCENT_OFF');
  await app.press('j', 'j', 'j', 'c');
  await page.keyboard.type('Is a quarter off too generous? Make it 15.');
  await app.press('ControlOrMeta+Enter');
  await expect(review.getByRole('button', { name: /^Send/ })).toBeVisible();
  if (PICTURES) {
    await app.press('l');
    await expect(review).toContainText('Commit 2 files');
    await savePicture(page, 'review');
  }

  for (const name of ['discount.js', 'test.js'])
    await review.getByRole('listitem').filter({ hasText: name }).first().getByRole('checkbox').click();
  await expect(review).toContainText('2 of 2 viewed');
  // The sidebar is still in view, and one click on it leaves the review.
  const { x, y } = (await row('Fix the failing test').boundingBox())!;
  await page.mouse.click(x + 60, y + 12);
  await expect(row('Fix the failing test')).toHaveAttribute('data-place', 'current');
  await expect(done.locator('.row-main').getByLabel('idle')).toBeVisible();
});

test("the phone's inbox has the same questions, and answers one in place", async () => {
  const { app, row, withChromium } = scene();
  const phone = await openPhone(await withChromium());
  await pairPhone(phone, (await app.owner.post('pairing', { grant: 'type' })).url);
  await phone.getByRole('button', { name: 'Inbox 2' }).tap();
  const entry = phone
    .getByRole('region', { name: 'Needs you' })
    .getByRole('listitem')
    .filter({ hasText: 'Add a health check' });
  await expect(phone.getByRole('region', { name: 'Failed' })).toContainText('Check failed: test');
  if (await entry.getByRole('button', { name: 'Answer' }).isVisible())
    await entry.getByRole('button', { name: 'Answer' }).tap();
  await inspect(phone, 'phone-inbox');
  await savePicture(phone, 'phone');
  await entry.getByRole('button', { name: 'Allow' }).tap();
  await expect(row('Add a health check')).toContainText('The server now answers at /health.');
  await phone.close();
});

test('an edit is allowed from the inbox, and the password for a deploy reaches only its prompt', async () => {
  const { app, page, pane, inbox } = scene();
  await page.getByRole('button', { name: 'Inbox 1' }).click();
  await expect(inbox.getByRole('region', { name: 'Needs you' })).toContainText('item.quantity');
  await inspect(page, 'inbox');
  await savePicture(page, 'inbox', inbox);
  await inbox.getByRole('button', { name: 'Allow', exact: true }).click();
  await inbox.getByRole('button', { name: /waiting for a password/ }).click();
  await expect(pane).toContainText('I will not see it.');
  await expect(pane.locator('.xterm-rows')).toContainText('Password for staging:');
  await expect(pane.locator('input[type=password]')).toBeFocused();
  await expect(pane.getByRole('button', { name: /^Permission mode/ })).toHaveCount(0);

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

test('in a composer with text, the keys that would change panes select words', async () => {
  const { app, pane } = scene();
  const composer = pane.getByLabel('Message', { exact: true });
  await composer.fill('keep this');
  await composer.press(process.platform === 'darwin' ? 'Alt+Shift+ArrowLeft' : 'Control+Shift+ArrowLeft');
  await app.press('x');
  await expect(composer).toHaveValue('keep x');
});

test('rows are reordered by dragging and by keys, and the sidebar keeps its width', async () => {
  const { app, page, row } = scene();
  const labels = page.locator('.row-label');
  const [fix, discount, tax, health] = (await labels.allTextContents()) as [string, string, string, string];
  await row(health).dragTo(row(fix), { targetPosition: { x: 60, y: 4 } });
  await expect(labels).toHaveText([health, fix, discount, tax, 'web', 'bash']);
  await app.menu('focus.sidebar');
  await expect(row(fix).locator('.row-main')).toBeFocused();
  await app.press('ArrowDown', 'Alt+ArrowDown');
  await expect(labels).toHaveText([health, fix, tax, discount, 'web', 'bash']);

  const width = async () => (await page.getByLabel('Workspaces').boundingBox())!.width;
  await page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight');
  await expect.poll(width).toBe(352);
  await page.reload();
  await expect.poll(width).toBe(352);
});

test('the agent acts on a comment, and its work is committed and lands in main', async () => {
  const { app, page, row } = scene();
  await row('Add discount codes').locator('.sidebar-review').click();
  const review = page.getByRole('dialog', { name: 'Review' });
  await review.getByRole('button', { name: 'Send 1 comment' }).click();
  await expect(row('Add discount codes')).toContainText(/REGULAR now takes off 15%.*test passed/);
  await expect(review).toContainText("['REGULAR', 15]");
  for (const name of [
    'Land…',
    'Commit 2 files',
    'Squash into main',
    'Clean Up…',
    'Close 1 Pane and Remove It',
  ])
    await review.getByRole('button', { name }).click();
  await expect(row('Add discount codes')).toHaveCount(0);

  await row('bash').locator('.row-main').click();
  const shell = page.locator('.pane:visible .xterm-rows');
  await expect(shell).toContainText('~/shop $');
  await app.enter('git log --oneline && grep REGULAR discount.js');
  await expect(shell).toContainText(/Add discount codes.*Add a cart.*'REGULAR', 15/);
});
