// Two `tandem serve` behind a real sshd, in one window. The second's data folder is a copy of the first's, so every
// workspace and pane that they begin with has the same id on both.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { screenshot } from '../test/support/attachments/images';
import { BOX, startSshd } from '../test/support/machines/sshd';
import { commit, git, IDENTITY, makeRepository, write } from '../test/support/repository/repository';
import { until } from '../test/support/wait';
import { serve } from './support/agents';
import { App, PROMPT, ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const SERVER = `require('http').createServer((_, response) => response.end(process.env.TANDEM_BRANCH)).listen(process.env.PORT, '127.0.0.1');`;

const scene = story(async ({ app, later, withPuppet }) => {
  const sshd = await startSshd({ unknownHost: true });
  later(sshd.stop);
  const puppet = await withPuppet(sshd.settings);
  const boxes = [new App(), new App()] as const;
  const [first, second] = boxes;
  for (const box of boxes) {
    later(() => {
      // The first is started by Tandem, and must be ended even if its test fails.
      if (existsSync(join(box.dataFolder, 'instance.json'))) box.connect();
      return box.dispose();
    });
    box.writeSettings({ 'agents.acp': { puppet: puppet.command } });
    write(box.home, '.gitconfig', IDENTITY);
    const shop = makeRepository(join(box.home, 'shop'));
    write(shop, 'server.js', SERVER);
    commit(shop, 'tandem.json', '{"services": {"web": "node server.js"}}');
  }
  await serve(first);
  const shell = (await first.owner.post('panes', { view: 'term', title: 'Shell', focus: true })).block_id;
  await first.end();
  cpSync(first.dataFolder, second.dataFolder, { recursive: true });
  await Promise.all([serve(second), app.launch()]);
  const { page } = app;
  await app.electron.evaluate(({ Notification, shell: system }) => {
    const told: string[] = ((globalThis as any).told = []);
    Notification.prototype.show = function () {
      told.push(this.title);
    };
    system.openExternal = async (url) => void told.push(url);
  });
  const told = () => app.electron.evaluate(() => (globalThis as any).told as string[]);
  const section = (index: number) => page.locator('.sidebar-machine').nth(index + 1);
  const dialog = page.getByRole('dialog');
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const rows = () => app.panes.locator('.xterm-rows');
  return { app, page, sshd, puppet, boxes, shell, told, section, dialog, button, rows };
});

test('Add Machine asks about the host key, and offers to start the Tandem that is installed there', async () => {
  const { app, page, boxes, shell, dialog, button, rows } = scene();
  await app.command('Add Machine');
  await dialog.getByLabel('SSH host').fill(`ssh ${BOX}`);
  await dialog.getByLabel('Data folder').fill(boxes[0].dataFolder);
  await inspect(page, 'machine-add', '.modal');
  await button('Connect').click();
  await button('Trust').click();
  await expect(page.getByRole('region', { name: 'Approval' })).toContainText('Start Tandem on box?');
  await inspect(page, 'machine-offer');
  await button('Allow').click();
  await expect(rows()).toContainText('$');
  boxes[0].connect();
  await app.enter('echo on the fir""st');
  await boxes[0].shows(shell, 'on the first');
  await expect(page.locator('.title-bar .machine-name')).toContainText(BOX);
});

test('`tandem attach HOST` adds another and goes there, and panes with equal ids stay apart', async () => {
  const { app, boxes, shell, section, rows } = scene();
  const words = [join(ROOT, 'bin/tandem.js'), 'attach', 'behind', '--home', boxes[1].dataFolder];
  expect((await promisify(execFile)(process.execPath, words, { env: app.env })).stdout).toContain(
    'is connected',
  );
  await expect(section(1).locator(`[data-row="${shell}"]`)).toHaveAttribute('data-place', 'current');
  await boxes[1].shows(shell, PROMPT);
  await app.enter('echo on the sec""ond');
  await expect(rows()).toContainText('on the second');
  await expect(rows()).not.toContainText('on the first');
  await app.press('Control+Shift+Alt+BracketLeft');
  await app.enter('echo ag""ain');
  expect(await boxes[0].shows(shell, 'again')).not.toContain('second');
  expect(await boxes[1].shows(shell, 'second')).not.toContain('again');
});

test('an agent is started on each, with a file from here, and both are answered from one inbox', async () => {
  const { app, page, puppet, boxes, told, section, dialog, button } = scene();
  const turns = [];
  for (const [index, box] of boxes.entries()) {
    await section(index).locator('.machine-heading').click();
    await expect(section(index).locator('.machine-heading')).toHaveAttribute('aria-pressed', 'true');
    await app.shortcut('I');
    await expect(dialog.locator('.machine-name')).toContainText(index === 0 ? BOX : 'behind');
    await dialog.getByRole('radio', { name: 'puppet' }).check();
    await dialog.getByLabel('Folder', { exact: true }).fill(join(box.home, 'shop'));
    await dialog.getByLabel('First message').fill(`Task ${index + 1}`);
    await dialog.getByRole('radio', { name: 'A new git worktree' }).check();
    await button('Start').click();
    await button('Allow').click();
    turns.push(await puppet.turn());
  }
  const picture = join(app.home, 'bug.png');
  writeFileSync(picture, screenshot(240, 160));
  const chooser = page.waitForEvent('filechooser');
  await app.command('Attach Files');
  await (await chooser).setFiles(picture);
  await expect(app.panes.locator('img')).toHaveJSProperty('naturalHeight', 160);

  await page.locator('.machine-heading').first().click();
  await app.focusedShell();
  for (const [index, turn] of turns.entries())
    turn.ask({ toolCallId: 'one', title: `Run step ${index + 1}` });
  await expect(page.getByRole('button', { name: /^Inbox/ })).toHaveText('Inbox2');
  await expect.poll(told).toContainEqual(expect.stringMatching(/^Task 1.* needs you, on box/));
  await app.command('Inbox');
  await inspect(page, 'machines-inbox');
  for (const left of [1, 0]) {
    await dialog.getByRole('button', { name: 'Allow', exact: true }).click();
    await expect(dialog.getByRole('region', { name: 'Needs you' }).locator('li')).toHaveCount(left);
  }
  for (const box of boxes) expect((await box.owner.get('approvals')).approvals).toEqual([]);
  await app.press('Escape');
  await expect(page.locator('.title-bar .machine-name')).toBeHidden();
  for (const turn of turns) turn.end();
});

test("one's dev server opens here, and its work is reviewed and landed", async () => {
  const { app, page, boxes, told, section, dialog, button } = scene();
  const [{ path, branch }] = (await boxes[1].owner.get('worktrees')).worktrees as [any];
  await section(1).locator('.port-link').click();
  const address = (await until(told, (all) => all.at(-1)!.startsWith('http'))).at(-1)!;
  expect(await section(1).locator('.port-link').textContent()).not.toBe(`:${new URL(address).port}`);
  expect(await (await fetch(address)).text()).toBe(branch);

  write(path, 'NOTES.md', 'Orders get a discount.\n');
  await section(1).locator('.row-main', { hasText: 'Task 2' }).click();
  await inspect(page, 'machines');
  await app.command('Review Changes');
  await expect(dialog.getByRole('region', { name: 'Changes' })).toContainText('Orders get a discount.');
  await inspect(page, 'machines-review');
  await button('Land…').click();
  await dialog.getByLabel('Commit message').fill('Add a note');
  await button('Commit 1 file').click();
  await button('Squash into main').click();
  await expect(dialog.getByRole('region', { name: 'Landed' })).toBeVisible();
  expect(readFileSync(join(boxes[1].home, 'shop/NOTES.md'), 'utf8')).toContain('discount');
  expect(git(join(boxes[0].home, 'shop'), 'ls-files', 'NOTES.md')).toBe('');
  await app.press('Escape');
});

test('a link that is cut in mid-flood takes no keys, and comes back to the exact screen', async () => {
  const { app, page, sshd, boxes, shell, section, rows } = scene();
  const [box] = boxes;
  const stop = join(box.home, 'stop');
  await section(0).locator('.row-main', { hasText: 'Shell' }).click();
  await expect(rows()).toContainText('again');
  await app.enter(`until [ -e ${stop} ]; do seq -f 'flood %g' 2000; done; printf '\\e[5;9Hove''r\\e[99B\\n'`);
  await expect(rows()).toContainText('flood 1');
  sshd.refuse(true);
  sshd.drop();
  await expect(section(0)).toHaveAttribute('data-state', 'lost');
  await app.enter('echo typed');
  await expect(page.getByRole('alert').filter({ hasText: 'What you typed was not sent' })).toBeVisible();
  writeFileSync(stop, '');
  await inspect(page, 'machines-lost');
  await box.shows(shell, /over[^]*\$$/);
  sshd.refuse(false);
  const { lines } = await box.owner.get(`shells/${shell}/screen`);
  expect(lines.join()).not.toContain('typed');
  await expect
    .poll(async () =>
      (await rows().locator('> div').allTextContents()).map((row) => row.replaceAll('\u00a0', ' ').trimEnd()),
    )
    .toEqual(lines);
});

test('keys that follow a switch go to the machine that was chosen, even while it is stalled', async () => {
  const { app, page, boxes, shell, section } = scene();
  await page.locator('.row-main').first().click();
  const own = await app.focusedShell(shell);
  process.kill(boxes[0].pid, 'SIGSTOP');
  try {
    await section(0).locator('.row-main', { hasText: 'Shell' }).click();
    await app.enter('echo for the b""ox');
    await page.locator('.row-main').first().click();
  } finally {
    process.kill(boxes[0].pid, 'SIGCONT');
  }
  await boxes[0].shows(shell, 'for the box');
  await app.enter('echo for he""re');
  expect(await app.shows(own, 'for here')).not.toContain('for the');
  await section(0).locator('.machine-heading').click();
});

test('removing a machine revokes its sign-in, and leaves its panes', async () => {
  const { app, page, boxes, section, button } = scene();
  expect((await boxes[0].owner.get('devices')).devices).toMatchObject([{ name: hostname() }]);
  const before = (await boxes[0].owner.get('panes')).panes.map(({ block_id }) => block_id);
  await section(0).locator('.machine-heading').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Remove Machine' }).click();
  await button('Remove').click();
  await expect(page.locator('.machine-heading')).toHaveText(['This machine', /^behind/]);
  await expect.poll(async () => (await boxes[0].owner.get('devices')).devices).toEqual([]);
  expect((await boxes[0].owner.get('panes')).panes.map(({ block_id }) => block_id)).toEqual(before);
  await app.focusedShell();
});
