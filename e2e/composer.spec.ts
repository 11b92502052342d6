// The composer, with the real Claude Code and a scripted model.
import { Pause } from '../test/support/models/script';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const scene = story(async ({ app, withModel }) => {
  const { model, project } = await withModel();
  const pause = new Pause();
  model.on('FIRST', { text: 'Looking into it.' }, { pause }).on('SECOND', { text: 'Answered at last.' });
  await app.launch();
  const shell = await app.focusedShell();
  const { page } = app;
  const { keyboard } = page;
  const box = page.getByRole('textbox', { name: 'Message', exact: true });
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const queue = page.getByRole('list', { name: 'Queue' }).getByRole('listitem');

  await app.shortcut('I');
  await expect(page.getByRole('radio', { name: 'Text interface' })).toBeChecked();
  for (const name of ['Conversation', 'Beside']) await page.getByRole('radio', { name }).check();
  await page.getByRole('textbox', { name: 'Folder' }).fill(project);
  await app.press('Enter');
  await expect(box).toBeFocused();
  const id = (await app.owner.get('panes')).panes[1]!.block_id;
  const state = () => app.owner.get(`panes/${id}/conversation`);
  const sent = async () =>
    (await app.owner.get(`panes/${id}/transcript?kind=user`)).entries.map(({ text }) => text);
  return { app, page, keyboard, pause, shell, id, box, button, queue, state, sent };
});

test('a slash starts the provider, and its commands complete', async () => {
  const { app, page, keyboard, box } = scene();
  await keyboard.type('/compa');
  await expect(page.getByRole('option', { selected: true })).toContainText('/compact');
  await app.press('Enter');
  await expect(box).toHaveValue('/compact ');
  await box.fill('/');
  await app.press('ArrowDown');
  await inspect(page, 'composer-commands', '.composer');
  await page.getByRole('option', { name: /^\/init/ }).click();
  await expect(box).toHaveValue('/init ');
  await box.clear();
});

test("an input method's Enter and Shift+Enter send nothing", async () => {
  const { app, page, box, sent } = scene();
  const ime = await page.context().newCDPSession(page);
  await ime.send('Input.imeSetComposition', { text: '日本語', selectionStart: 3, selectionEnd: 3 });
  await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
  await ime.send('Input.insertText', { text: '日本語' });
  await app.press('Shift+Enter');
  await app.enter('FIRST');
  await expect(box).toHaveValue('');
  expect(await sent()).toEqual(['日本語\nFIRST']);
});

test('messages queue during a turn', async () => {
  const { app, pause, box, queue } = scene();
  await expect.poll(() => pause.reached).toBe(true);
  for (const text of ['SECOND', 'third']) await app.enter(text);
  await expect(queue).toHaveCount(2);
  await expect(box).toHaveValue('');
});

test('Esc closes a list or a menu, and does not interrupt', async () => {
  const { app, page, keyboard, box, button } = scene();
  await keyboard.type('/');
  await expect(page.getByRole('listbox')).toBeVisible();
  await app.press('Escape');
  await expect(page.getByRole('listbox')).toBeHidden();
  await box.fill('mine');
  await button(/^Permission mode/).click();
  await expect(page.locator('[role=menuitemradio]:focus')).toBeVisible();
  await inspect(page, 'composer-queue', '.composer');
  await app.press('Escape');
});

test('a withdrawn message joins the draft', async () => {
  const { box, button, queue, sent } = scene();
  await queue.last().getByRole('button', { name: 'Withdraw' }).click();
  await expect(box).toHaveValue('mine\n\nthird');
  await expect(button('Stop')).toBeVisible();
  expect(await sent()).toHaveLength(1);
});

test('Esc interrupts, and the queued message is answered', async () => {
  const { app, page, button } = scene();
  await app.press('Escape');
  await expect(page.getByRole('log').getByText('Answered at last.')).toBeVisible();
  await expect(button('Stop')).toBeHidden();
  await expect(page.locator('.composer-facts')).toContainText(/%.*\$.* out/);
  await expect(page.getByRole('button', { name: /^Model: Opus/ })).toBeVisible();
});

test('Up stays in a draft that wraps', async () => {
  const { app, box } = scene();
  const wrapped = 'word '.repeat(24);
  await box.fill(wrapped);
  await app.press('ArrowUp', 'x');
  await expect(box).toHaveValue(/^word.*x.*word $/);
});

test('Up recalls what was sent, and Down brings the draft back', async () => {
  const { app, box } = scene();
  await box.fill('mine');
  for (const [key, text] of [
    ['ArrowUp', 'SECOND'],
    ['ArrowUp', '日本語\nFIRST'],
    ['ArrowDown', '日本語\nFIRST'],
    ['ArrowDown', 'SECOND'],
    ['ArrowDown', 'mine'],
  ] as const) {
    await app.press(key);
    await expect(box).toHaveValue(text);
  }
});

test('the mode switches', async () => {
  const { page, box, button } = scene();
  await button(/^Permission mode/).click();
  await page.getByRole('menuitemradio', { name: /^Plan/ }).click();
  await expect(button(/^Permission mode: Plan/)).toBeVisible();
  await expect(box).toBeFocused();
});

test('keys that follow a shortcut arrive where it leads', async () => {
  const { app, page, keyboard, shell, box } = scene();
  // In a box that has text, the arrows edit it.
  await app.row(shell).locator('.row-main').click();
  await app.focusedShell();
  await app.enter('clear; echo quo""ted');
  await app.shortcut('ArrowRight');
  await keyboard.type(' 1');
  await app.shortcut('J');
  await app.focusedShell(shell);
  await app.shortcut('ArrowUp');
  await keyboard.type('2');
  for (let count = 0; count < 3; count++) await app.shortcut('J');
  await keyboard.type('3');
  await app.shortcut('P');
  await expect(page.getByRole('dialog')).toBeVisible();
  await app.press('Escape');
  await expect(box).toBeFocused();
  await expect(box).toHaveValue('mine 123');
  await app.shows(shell, /^quoted\n\$$/);
});

test("a terminal's selection is quoted in the composer", async () => {
  const { page, shell, box } = scene();
  const terminal = page.locator(`[data-shell="${shell}"] .xterm-screen`);
  const position = { x: 20, y: 8 };
  await terminal.dblclick({ position });
  await terminal.click({ position, button: 'right' });
  await page.getByRole('menuitem', { name: 'Send Selection to Agent' }).click();
  await expect(box).toHaveValue('mine 123\n\n```\nquoted\n```\n');
  await expect(box).toBeFocused();
});

test('a selection in the transcript is copied, and pasted into the composer', async () => {
  const { app, page, id, shell, box } = scene();
  const position = { x: 20, y: 8 };
  await app.row(shell).locator('.row-main').click();
  await app.focusedShell();
  await page.getByRole('log').getByText('Answered at last.').dblclick({ position });
  await expect(app.pane(id)).toHaveAttribute('data-focused');
  await app.shortcut('C');
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('Answered');
  await app.shortcut('V');
  await expect(box).toHaveValue(/```\nAnswered$/);
});

test('Select All takes the transcript or the draft, whichever was clicked', async () => {
  const { app, page, keyboard, box } = scene();
  await page.getByRole('log').getByText('Answered at last.').click();
  await app.shortcut('A');
  expect(await page.evaluate(() => String(getSelection()))).toMatch(/^(?!.*Workspaces).*FIRST.*at last/is);
  await keyboard.type('?');
  await box.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Select All' }).click();
  await expect(box).toHaveJSProperty('selectionStart', 0);
});

test('the draft outlasts a reload and a quit that come at once', async () => {
  const { app, page, keyboard, box, state, sent } = scene();
  await page.reload();
  await expect(box).toBeFocused();
  await keyboard.type('!');
  await Promise.all([app.electron.waitForEvent('close'), app.menu('app.quit')]);
  await app.launch();
  expect((await state()).draft).toBe('mine 123\n\n```\nquoted\n```\nAnswered?!');
  await expect(app.page.locator('textarea:focus')).toHaveValue(/Answered\?!$/);
  expect(await sent()).toHaveLength(2);
});
