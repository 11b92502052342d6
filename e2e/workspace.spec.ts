import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { COMMAND_IDS, COMMANDS } from '../src/shared/commands';
import { applyPatch } from '../src/shared/patch';
import { isAlive } from '../test/support/children';
import { until } from '../test/support/wait';
import { type App, PROMPT } from './support/app';
import { expect } from './support/fixtures';
import { test } from './support/shared-app';

/** An element that has been replaced since it was found has no box, so it is looked for again. */
const box = async (element: Locator) => (await until(() => element.boundingBox(), Boolean))!;

/** Drags to a point given in fractions of the target. */
async function drag(app: App, from: Locator, to: Locator, x = 0.5, y = 0.5) {
  const target = await box(to);
  const source = await box(from);
  await app.page.mouse.move(source.x + source.width / 3, source.y + source.height / 3);
  await app.page.mouse.down();
  await app.page.mouse.move(target.x + target.width * x, target.y + target.height * y, { steps: 4 });
  await app.page.mouse.up();
}

/** Three panes: one on the left, two stacked on the right, the last of them focused. */
async function threePanes(app: App) {
  const left = await app.focusedShell();
  await app.shortcut('D');
  const top = await app.focusedShell(left);
  await app.shortcut('S');
  return { left, top, bottom: await app.focusedShell(top) };
}

test('a first run explains itself, each step works with no pane open, and it does not come back', async ({
  unstarted: app,
}) => {
  await app.launch({ welcome: true });
  const first = await app.focusedShell();
  const welcome = app.page.getByLabel('Introduction');
  await expect(welcome.getByRole('heading', { level: 3 })).toHaveText([
    'Open a project',
    'Start an agent',
    'Share a shell',
    'Answer from anywhere',
  ]);
  await app.owner.delete(`panes/${first}`);
  for (const [button, title] of [
    ['New agent', 'New agent'],
    ['Connect an agent', 'Connect an agent'],
    ['Pair a device', 'Pair a device'],
  ]) {
    await welcome.getByRole('button', { name: button }).click();
    await expect(app.page.getByRole('dialog', { name: title })).toBeVisible();
    await app.page.keyboard.press('Escape');
  }
  await welcome.getByRole('button', { name: 'Show me' }).click();
  await expect(app.panes.locator('.drawer')).toContainText(/echo An agent typed this\s*An agent typed this/);
  await welcome.getByRole('button', { name: 'Got it' }).click();
  await expect(welcome).toBeHidden();

  await app.end();
  await app.launch({ welcome: true });
  await expect(app.panes).toHaveCount(1);
  await expect(app.page.getByLabel('Introduction')).toBeHidden();
});

test('focus moves by direction, through an open drawer too, and one pane can be zoomed', async ({ app }) => {
  const { left, top, bottom } = await threePanes(app);
  await app.shortcut('ArrowUp');
  expect(await app.focusedShell(bottom)).toBe(top);
  await app.shortcut('J');
  const drawer = await app.focusedShell(top);
  await app.shortcut('ArrowUp');
  expect(await app.focusedShell(drawer)).toBe(top);
  await app.shortcut('ArrowLeft');
  expect(await app.focusedShell(top)).toBe(left);

  const { cols } = await app.owner.get(`shells/${left}/screen`);
  await app.shortcut('Enter');
  await expect(app.panes).toHaveCount(1);
  await expect
    .poll(async () => (await app.owner.get(`shells/${left}/screen`)).cols)
    .toBeGreaterThan(cols * 1.9);
  await app.page.getByRole('button', { name: 'Unzoom' }).click();
  await expect(app.panes).toHaveCount(3);
});

test('panes are resized and rearranged by dragging, and keep what they show', async ({ app }) => {
  const { left, top, bottom } = await threePanes(app);
  await app.enter('echo travel""ler');
  const stage = app.page.locator('.stage');
  const handle = app.pane(bottom).locator('.pane-handle');
  const share = async (id: string) =>
    Math.round((10 * (await box(app.pane(id))).width) / (await box(stage)).width);

  await drag(app, stage.getByRole('separator').first(), stage, 0.3, 0.25);
  await expect.poll(() => share(left)).toBe(3);

  const place = await box(app.pane(left));
  await drag(app, handle, app.pane(left));
  await expect.poll(() => box(app.pane(bottom))).toEqual(place);

  await drag(app, handle, app.pane(top), 0.95, 0.5);
  await expect.poll(() => share(left)).toBe(10);
  expect((await box(app.pane(bottom))).x).toBeGreaterThan((await box(app.pane(top))).x);

  await drag(app, handle, app.page.locator('.title-bar'), 0.6, 0.5);
  await expect(app.panes).toHaveCount(1);
  await expect(app.drawn(bottom)).toContainText('traveller');

  const tabs = app.page.locator('.tab-label');
  await expect(tabs).toHaveCount(0);
  await app.shortcut('B');
  await drag(app, tabs.last(), tabs.first());
  await expect(tabs.first()).toHaveAttribute('aria-current', 'true');
});

test('panes are moved and resized from the keyboard', async ({ app }) => {
  const { left, bottom } = await threePanes(app);
  const place = await box(app.pane(left));
  await app.command('Move Pane Left');
  await expect.poll(() => box(app.pane(bottom))).toEqual(place);
  await app.command('Make Pane Larger');
  await expect.poll(async () => (await box(app.pane(bottom))).width).toBeGreaterThan(place.width * 1.1);
});

test("a header shows the title, directory and branch, and a new pane starts in the current one's directory", async ({
  app,
}) => {
  const project = join(app.home, 'my project');
  mkdirSync(join(project, 'src'), { recursive: true });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, env: app.env });
  git('init', '-q', '-b', 'trunk');
  const first = await app.focusedShell();
  const header = app.pane(first).locator('.pane-header');

  await app.enter('cd "my project/src"; echo mov""ed');
  await app.shows(first, 'moved');
  await app.shortcut('D');
  const second = await app.focusedShell(first);
  await app.enter('pwd');
  await app.shows(second, join(project, 'src'));
  await expect(header).toContainText('~/my project/src');
  await expect(header).toContainText('trunk');

  git('switch', '-q', '-c', 'feature/login');
  await expect(header).toContainText('feature/login');

  await app.enter('cat');
  await expect(app.pane(second).locator('.pane-title')).toHaveText('cat');
  await app.shortcut('R');
  await app.page.getByRole('textbox', { name: 'Name' }).fill('<b>server</b>');
  await app.page.keyboard.press('Enter');
  await expect(app.pane(second).locator('.pane-title')).toHaveText('<b>server</b>');
  await expect(app.page.getByLabel('Workspaces').getByText('<b>server</b>')).toBeVisible();
});

test('a workspace has a name, a folder and tabs of its own', async ({ app }) => {
  const { page } = app;
  const first = await app.focusedShell();
  mkdirSync(join(app.home, 'api'));
  await page.getByRole('button', { name: 'Menu', exact: true }).click();
  for (const name of ['File', 'New Workspace']) await page.getByRole('menuitem', { name }).click();
  await page.getByLabel('Folder', { exact: true }).fill('~/apo');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('folder: The directory "~/apo" does not exist.');
  await page.getByLabel('Folder', { exact: true }).fill('~/api');
  await page.keyboard.press('Enter');
  const second = await app.focusedShell(first);
  await expect(app.pane(second).locator('.pane-header')).toContainText('~/api');
  await expect(page.locator('.sidebar-folder')).toHaveText(['Home', 'api']);
  await expect(page.locator('.sidebar-workspace').last().locator(app.rows)).toHaveCount(1);

  await page.locator('.sidebar-folder').first().click();
  expect(await app.focusedShell(second)).toBe(first);
  await drag(app, app.pane(first).locator('.pane-handle'), page.locator('.sidebar-folder').last());
  await expect(page.locator('.sidebar-workspace').last().locator(app.rows)).toHaveCount(2);

  await page.locator('.sidebar-folder').last().click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Close Workspace' }).click();
  await expect(page.getByText('Nothing is open here')).toBeVisible();
  expect(await app.owner.get('panes')).toEqual({ panes: [] });
});

test('the palette and the native menus list every command, and the palette reaches every pane', async ({
  app,
}) => {
  const first = await app.focusedShell();
  await app.owner.post('panes', { view: 'term', title: 'database' });
  const labels = await app.electron.evaluate(
    ({ Menu }, ids) => ids.map((id) => Menu.getApplicationMenu()!.getMenuItemById(id)?.label),
    COMMAND_IDS,
  );
  expect(labels).toEqual(COMMAND_IDS.map((id) => COMMANDS[id].title));

  await app.shortcut('P');
  const options = app.page.getByRole('option');
  // Two panes and a workspace, every command but the one that opens the palette, and the Terminal panel's.
  await expect(options).toHaveCount(3 + COMMAND_IDS.length - 1 + 1);
  await expect(options.filter({ hasText: 'Split Right' }).locator('kbd')).toHaveText(/^(Ctrl\+Shift\+|⌘)D$/);
  await app.enter('datab');
  const second = await app.focusedShell(first);
  await expect(app.pane(second).locator('.pane-title')).toHaveText('database');

  await app.menu('pane.splitDown');
  await expect(app.panes).toHaveCount(2);
});

test('closing asks first only when something is running, and a closed pane can be reopened', async ({
  app,
}) => {
  const { page } = app;
  const { top, bottom } = await threePanes(app);
  await app.shortcut('W');
  expect(await app.focusedShell(bottom)).toBe(top);

  await app.enter('cd /usr; echo remem""ber');
  const pid = await app.startProcess('601');
  await app.shortcut('W');
  await expect(page.getByRole('dialog')).toContainText('sleep 601');
  await page.getByRole('button', { name: 'Cancel' }).click();
  expect(isAlive(pid)).toBe(true);
  await app.shortcut('W');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Enter');
  await expect(app.panes).toHaveCount(1);
  await expect.poll(() => isAlive(pid)).toBe(false);

  const left = await app.focusedShell();
  await app.shortcut('O');
  const reopened = await app.focusedShell(left);
  await expect(app.panes).toHaveCount(2);
  await expect(app.drawn(reopened)).toContainText(/remember.*reopened/);
  await expect(app.pane(reopened)).toContainText('/usr');
  await expect(app.pane(reopened)).toContainText(`Was running sh -c 'echo $$ > ~/601.pid; exec sleep 601'`);
});

test('the closing question lists detached processes, and keeps those that the person chooses', async ({
  app,
}) => {
  const kept = await app.startProcess('602', (command) => `nohup ${command} > /dev/null 2>&1 &`);
  const ended = await app.startProcess('603', (command) => `setsid -f ${command}`);
  try {
    await app.shortcut('W');
    await expect(app.page.getByLabel('Detached').getByRole('listitem')).toHaveCount(2);
    await app.page.getByLabel('Keep sleep 602').check();
    await app.page.locator('.modal-footer').getByRole('button', { name: 'Close' }).click();
    await expect.poll(() => isAlive(ended)).toBe(false);
    // Not even the next start takes it for an orphan.
    await app.end();
    await app.launch();
    await app.focusedShell();
    expect(isAlive(kept)).toBe(true);
  } finally {
    if (isAlive(kept)) process.kill(kept);
  }
});

test('a pane whose process failed stays, with its exit code and Restart; exit closes one', async ({
  app,
}) => {
  const first = await app.focusedShell();
  await app.enter('echo last wor""ds; exit 7');
  await expect(app.page.getByRole('alert')).toContainText('Exit code 7');
  await app.page.getByRole('button', { name: 'Restart' }).click();
  expect(await app.shows(first, PROMPT)).toMatch(/last words.*── restarted ──/s);
  await expect(app.drawn(first)).toContainText('restarted');
  await app.focusedShell();
  await app.enter('exit');
  await expect(app.page.getByText('Nothing is open here')).toBeVisible();
});

test('what is typed straight after a shortcut goes to the shell that the shortcut leads to', async ({
  app,
}) => {
  const first = await app.focusedShell();
  // In one task, so that every key is pressed before the services can have answered.
  await app.page.evaluate((mac) => {
    // Keys are held for only so long, which a busy machine could use up.
    const now = performance.now();
    performance.now = () => now;
    const press = (init: KeyboardEventInit) =>
      document.activeElement!.dispatchEvent(
        new KeyboardEvent('keydown', { ...init, bubbles: true, cancelable: true }),
      );
    const key = (letter: string) => ({
      key: letter,
      code: `Key${letter.toUpperCase()}`,
      keyCode: letter.toUpperCase().charCodeAt(0),
    });
    const mod = mac ? { metaKey: true } : { ctrlKey: true, shiftKey: true };
    for (const [shortcut, line] of [
      ['d', 'echo Split'],
      ['j', 'echo Drawer'],
    ] as const) {
      press({ ...key(shortcut), ...mod });
      for (const letter of line) press(key(letter));
      press({ key: 'Enter', code: 'Enter', keyCode: 13 });
    }
  }, process.platform === 'darwin');

  await expect(app.page.locator('.drawer .xterm-rows')).toContainText('Drawer');
  const second = (await app.owner.get('panes')).panes[1]!;
  await app.shows(second.block_id, /^Split\n\$$/m);
  await app.shows(second.shell_id!, /^Drawer\n\$$/m);
  expect((await app.shows(first, PROMPT)).trim()).toBe('$');
});

// The test above rests on this.
test("a call's answer never overtakes the state, even behind a backlog of messages", async ({ app }) => {
  const first = await app.focusedShell();
  const beforeAnswer = await app.page.evaluate((id) => {
    const { tandem } = window as any;
    const page = 'a-page-of-this-test';
    const text = JSON.stringify({
      type: 'call',
      id: 1,
      operation: 'panes.update',
      input: { id, title: 'renamed' },
    });
    const messages: any[] = [];
    let streams = 0;
    return new Promise<any[]>((resolve) => {
      const listener = (message: any) => {
        if (message.type === 'answer') resolve([...messages]);
        messages.push(message);
        if (message.type === 'open' && ++streams === 100)
          tandem.post(page, { stream: message.stream, from: 0, pieces: [{ text }] });
      };
      for (let count = 0; count < 100; count++) tandem.open(page, undefined, listener);
    });
  }, first);
  const titleWhenAnswered = beforeAnswer.reduce(
    (known, { state, patch }) => state ?? (patch ? applyPatch(known, patch) : known),
    undefined,
  ).panes[first].title;
  expect(titleWhenAnswered).toBe('renamed');
});
