import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, makeRepository, write } from '../test/support/repository/repository';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const scene = story(async ({ app }) => {
  const repository = makeRepository(join(app.home, 'shop'));
  const tree = (name: string) => join(app.home, 'shop.worktrees', name);
  // A stand-in for Codex, and the only agent on the PATH.
  write(app.home, 'bin/codex', '#!/bin/sh\necho "$@" > ~/"argv-${PWD##*/}"\nexec sleep 600\n');
  chmodSync(join(app.home, 'bin/codex'), 0o755);
  write(app.home, '.bash_profile', `PS1='$ '\nPATH=~/bin:/usr/bin:/bin\nunset HISTFILE PROMPT_COMMAND\n`);
  await app.launch();
  await app.focusedShell();
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const radio = (name: string) => dialog.getByRole('radio', { name });
  const message = dialog.getByLabel('First message');
  const row = (branch: string) =>
    dialog.getByRole('listitem').filter({ hasText: `~/shop.worktrees/${branch}` });

  return { app, page, repository, tree, dialog, radio, message, row };
});

/** The arguments of the agent in a worktree, once it has started. */
function argv(worktree: string) {
  const file = join(scene().app.home, `argv-${worktree}`);
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

/** The first agent's pane. */
let first: string;

test('the launcher starts on the agent that is installed, with no worktree outside a repository', async () => {
  const { app, dialog, radio, message } = scene();
  await app.shortcut('I');
  await expect(message).toBeFocused();
  await expect(radio('Codex')).toBeChecked();
  await expect(dialog).toContainText('is not in a git repository');
  await expect(radio('worktree')).toBeDisabled();
});

test('an agent that is missing shows how to install it', async () => {
  const { app, dialog } = scene();
  await app.press('Shift+Tab', 'ArrowLeft');
  await expect(dialog).toContainText('npm install -g @anthropic-ai/claude-code');
});

test('a branch that exists is refused, and the message is kept', async () => {
  const { app, page, dialog, radio, message } = scene();
  await app.press('ArrowRight', 'Tab');
  await page.keyboard.insertText('Fix the cart');
  await page.keyboard.press('Tab');
  await page.keyboard.type('~/shop');
  await expect(radio('worktree')).toBeEnabled();
  await app.press('Tab', 'Tab', 'ArrowRight', 'Tab');
  await app.enter('main');
  await expect(dialog.getByRole('alert')).toHaveText('The branch "main" already exists.');
  await expect(message).toHaveValue('Fix the cart');
  await inspect(page, 'launcher');
});

test('with no branch given, the worktree is named after the message', async () => {
  const { app, page, tree, dialog } = scene();
  await dialog.getByLabel('Branch').fill('');
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
  const { panes } = await app.owner.get('panes');
  expect(panes[1]).toMatchObject({ provider: 'codex', cwd: tree('fix-the-cart') });
  first = panes[1]!.block_id;
  await expect(app.pane(first).locator('textarea:focus')).toHaveCount(1);
});

test('the next launch remembers the worktree choice, and browses for a folder', async () => {
  const { app, page, repository, dialog, radio, message } = scene();
  await page.getByLabel('Workspaces').getByRole('button', { name: 'New Agent' }).click();
  await expect(radio('worktree')).toBeChecked();
  await expect(message).toHaveValue('');
  await app.electron.evaluate(({ dialog: native }, folder) => {
    native.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [folder] });
  }, repository);
  await dialog.getByRole('button', { name: 'Browse' }).click();
  await expect(dialog.getByRole('textbox', { name: 'Folder' })).toHaveValue('~/shop');
  await radio('Beside').check();
  await dialog.getByLabel('Branch').fill('dirty');
  await page.keyboard.press('Enter');
  await expect(app.panes).toHaveCount(2);
});

test('closing a tab offers to remove only the worktrees that hold no work', async () => {
  const { app, page, repository, tree, dialog, row } = scene();
  for (const branch of ['late', 'secret'])
    await app.owner.post('panes', {
      view: 'term',
      command: ['sleep', '600'],
      cwd: repository,
      branch,
      from: first,
      edge: 'bottom',
    });
  await expect(app.panes).toHaveCount(4);
  write(tree('dirty'), 'notes.md');
  write(tree('secret'), '.env');

  await app.menu('tab.close');

  await expect(dialog.getByRole('list', { name: 'Running' })).toBeVisible();
  await expect(row('dirty')).toContainText('It has uncommitted changes (notes.md).Kept');
  await expect(row('fix-the-cart').getByRole('checkbox')).toBeChecked();
  await expect(row('secret')).toContainText('deletes these ignored files: .env');
  await expect(row('secret').getByRole('checkbox')).not.toBeChecked();
  await inspect(page, 'closing-worktrees');
});

test('a worktree that gains work while the question is open is kept after all', async () => {
  const { page, repository, tree, row } = scene();
  await row('secret').getByRole('checkbox').check();
  write(tree('late'), 'after.txt');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText(
    'The worktree ~/shop.worktrees/late was kept after all. It has uncommitted changes (after.txt).',
  );
  const left = ['fix-the-cart', 'dirty', 'late', 'secret'].filter((name) => existsSync(tree(name)));
  expect(left).toEqual(['dirty', 'late']);
  expect(git(repository, 'branch', '--format=%(refname:short)')).toBe('dirty\nlate\nmain');
});

test("a model, a mode and arguments reach the agent, and are the project's next time", async () => {
  const { app, page, dialog } = scene();
  await app.shortcut('I');
  await dialog.getByRole('textbox', { name: 'Folder' }).fill('~/shop');
  await dialog.getByLabel('Branch').fill('chosen');
  await dialog.getByLabel('Model', { exact: true }).fill('small');
  await dialog.getByLabel('Permission mode').selectOption({ label: 'Ask first' });
  await dialog.getByLabel('Arguments').fill(`--add-dir "my notes`);
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('quote');
  await dialog.getByLabel('Arguments').fill(`--add-dir "my notes"`);
  await page.keyboard.press('Enter');
  await expect.poll(() => argv('chosen')).toMatch(/(?=.*small)(?=.*read-only).*--add-dir my notes/);

  await app.shortcut('I');
  await expect(dialog.getByLabel('Model', { exact: true })).toHaveValue('small');
  await expect(dialog.getByLabel('Arguments')).toHaveValue(/^--add-dir .my notes.$/);
});

test('attempts at one task differ by model', async () => {
  const { page, dialog, message } = scene();
  await message.fill('Tax');
  await dialog.getByLabel('Branch').fill('tax');
  await dialog.getByLabel('Attempts').selectOption('2');
  await dialog.getByLabel('Model of Codex 2').fill('large');
  await inspect(page, 'launcher-models');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => ['tax', 'tax-2'].map((name) => /small|large/.exec(argv(name))?.[0]))
    .toEqual(['small', 'large']);
});
