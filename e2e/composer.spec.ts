// The composer, with the real Claude Code and a scripted model.
import { Pause } from '../test/support/models/script';
import { test } from './support/agents';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';

test('the composer sends, queues, recalls and completes, and keeps the keyboard and its draft', async ({
  unstarted: app,
  project,
  model,
}) => {
  const pause = new Pause();
  model.on('FIRST', { text: 'Looking into it.' }, { pause }).on('SECOND', { text: 'Answered at last.' });
  await app.launch();
  const shell = await app.focusedShell();
  const { page } = app;
  const { keyboard } = page;
  const box = page.getByRole('textbox', { name: 'Message', exact: true });
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const queue = page.getByRole('list', { name: 'Queue' }).getByRole('listitem');
  const press = async (...keys: string[]) => {
    for (const key of keys) await keyboard.press(key);
  };

  await app.shortcut('I');
  await expect(page.getByRole('radio', { name: 'Text interface' })).toBeChecked();
  for (const name of ['Conversation', 'Beside']) await page.getByRole('radio', { name }).check();
  await page.getByRole('textbox', { name: 'Folder' }).fill(project);
  await press('Enter');
  await expect(box).toBeFocused();
  const id = (await app.owner.get('panes')).panes[1].block_id;
  const state = () => app.owner.get(`panes/${id}/conversation`);
  const sent = async () =>
    (await app.owner.get(`panes/${id}/transcript?kind=user`)).entries.map(({ text }: any) => text);

  await test.step('a slash starts the provider, and its commands complete', async () => {
    await keyboard.type('/compa');
    await expect(page.getByRole('option', { selected: true })).toContainText('/compact');
    await press('Enter');
    await expect(box).toHaveValue('/compact ');
    await box.fill('/');
    await press('ArrowDown');
    await inspect(page, 'composer-commands', '.composer');
    await page.getByRole('option', { name: /^\/init/ }).click();
    await expect(box).toHaveValue('/init ');
    await box.clear();
  });

  await test.step("an input method's Enter and Shift+Enter send nothing", async () => {
    const ime = await page.context().newCDPSession(page);
    await ime.send('Input.imeSetComposition', { text: '日本語', selectionStart: 3, selectionEnd: 3 });
    await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
    await ime.send('Input.insertText', { text: '日本語' });
    await press('Shift+Enter');
    await app.enter('FIRST');
    await expect(box).toHaveValue('');
    expect(await sent()).toEqual(['日本語\nFIRST']);
  });

  await test.step('messages queue during a turn, and Esc closes the list before it interrupts', async () => {
    await expect.poll(() => pause.reached).toBe(true);
    for (const text of ['SECOND', 'third']) await app.enter(text);
    await expect(queue).toHaveCount(2);
    await expect(box).toHaveValue('');
    await keyboard.type('/');
    await expect(page.getByRole('listbox')).toBeVisible();
    await press('Escape');
    await expect(page.getByRole('listbox')).toBeHidden();
    await box.fill('mine');
    await button(/^Permission mode/).click();
    await expect(page.locator('[role=menuitemradio]:focus')).toBeVisible();
    await inspect(page, 'composer-queue', '.composer');
    await press('Escape');
    await queue.last().getByRole('button', { name: 'Withdraw' }).click();
    await expect(box).toHaveValue('mine\n\nthird');
    await expect(button('Stop')).toBeVisible();
    expect(await sent()).toHaveLength(1);
    await press('Escape');
    await expect(page.getByText('Answered at last.')).toBeVisible();
    await expect(button('Stop')).toBeHidden();
    await expect(page.locator('.composer-facts')).toContainText(/claude.*\$.* out/);
  });

  await test.step('Up recalls only from the first line on screen, and the draft comes back', async () => {
    const wrapped = 'word '.repeat(24);
    await box.fill(wrapped);
    await press('ArrowUp', 'x');
    await expect(box).toHaveValue(/^word.*x.*word $/);
    await box.fill('mine');
    for (const [key, text] of [
      ['ArrowUp', 'SECOND'],
      ['ArrowUp', '日本語\nFIRST'],
      ['ArrowDown', '日本語\nFIRST'],
      ['ArrowDown', 'SECOND'],
      ['ArrowDown', 'mine'],
    ] as const) {
      await press(key);
      await expect(box).toHaveValue(text);
    }
  });

  await test.step('the mode switches', async () => {
    await button(/^Permission mode/).click();
    await page.getByRole('menuitemradio', { name: /^Plan/ }).click();
    await expect(button(/^Permission mode: Plan/)).toBeVisible();
    await expect(box).toBeFocused();
  });

  await test.step('keys that follow a shortcut arrive where it leads', async () => {
    await app.shortcut('ArrowLeft');
    await app.enter('clear; echo quo""ted');
    await app.shortcut('ArrowRight');
    await keyboard.type(' 1');
    await app.shortcut('J');
    await app.focusedShell(shell);
    await app.shortcut('ArrowUp');
    await keyboard.type('2');
    await app.shortcut('ArrowDown');
    await app.shortcut('J');
    await keyboard.type('3');
    await app.shortcut('P');
    await expect(page.getByRole('dialog')).toBeVisible();
    await press('Escape');
    await expect(box).toBeFocused();
    await expect(box).toHaveValue('mine 123');
    await app.shows(shell, /^quoted\n\$$/);
  });

  await test.step("a terminal's selection is quoted, and the transcript's is left alone", async () => {
    const terminal = page.locator(`[data-shell="${shell}"] .xterm-screen`);
    const position = { x: 20, y: 8 };
    await terminal.dblclick({ position });
    await terminal.click({ position, button: 'right' });
    await page.getByRole('menuitem', { name: 'Send Selection to Composer' }).click();
    await expect(box).toHaveValue('mine 123\n\n```\nquoted\n```\n');
    await expect(box).toBeFocused();

    await app.shortcut('ArrowLeft');
    await app.focusedShell();
    await page.getByText('Answered at last.').dblclick({ position });
    await expect(app.pane(id)).toHaveAttribute('data-focused');
    await app.shortcut('C');
    await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('Answered');
    await app.shortcut('V');
    await expect(box).toHaveValue(/```\nAnswered$/);
    await page.getByText('Answered at last.').click();
    await app.shortcut('A');
    expect(await page.evaluate(() => String(getSelection()))).toMatch(/^(?!.*Workspaces).*FIRST.*at last/is);
    await keyboard.type('?');
    await box.click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Select All' }).click();
    await expect(box).toHaveJSProperty('selectionStart', 0);
  });

  await test.step('the draft outlasts a reload and a quit that come at once', async () => {
    await page.reload();
    await expect(box).toBeFocused();
    await keyboard.type('!');
    await Promise.all([app.electron.waitForEvent('close'), app.menu('app.quit')]);
    await app.launch();
    expect((await state()).draft).toBe('mine 123\n\n```\nquoted\n```\nAnswered?!');
    await expect(app.page.locator('textarea:focus')).toHaveValue(/Answered\?!$/);
    expect(await sent()).toHaveLength(2);
  });
});
