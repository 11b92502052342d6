// Finding, links, the clipboard and the look of a terminal.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FeedReader } from '../test/support/feed-reader';
import { type App, PROMPT } from './support/app';
import { axe } from './support/axe';
import { expect } from './support/fixtures';
import { test } from './support/shared-app';

const LINK_KEY = process.platform === 'darwin' ? 'Meta' : 'Control';

/** Clears the focused terminal, prints `text` from its top, and waits until that is drawn. */
async function print(app: App, text: string): Promise<string> {
  const shell = await app.focusedShell();
  const mark = `end-${crypto.randomUUID().slice(0, 8)}`;
  writeFileSync(join(app.home, 'text'), `${text}\n${mark}\n`);
  await app.enter('clear; cat ~/text');
  await expect(app.drawn(shell)).toContainText(`${mark}$`);
  return shell;
}

/** Moves the pointer to a cell of the only terminal, counted from 0. */
async function point(app: App, row: number, column: number): Promise<void> {
  const { rows, cols } = await app.owner.get(`shells/${await app.focusedShell()}/screen`);
  const { x, y, width, height } = (await app.page.locator('.xterm-screen').boundingBox())!;
  await app.page.mouse.move(x + ((column + 0.5) * width) / cols, y + ((row + 0.5) * height) / rows);
}

async function click(
  app: App,
  options: { button?: 'middle' | 'right'; clickCount?: number } = {},
): Promise<void> {
  await app.page.mouse.down(options);
  await app.page.mouse.up(options);
}

async function follow(app: App): Promise<void> {
  await app.page.keyboard.down(LINK_KEY);
  await click(app);
  await app.page.keyboard.up(LINK_KEY);
}

const clipboardOf = (app: App) => () => app.electron.evaluate(({ clipboard }) => clipboard.readText());
const osc8 = (url: string, label: string) => `\x1b]8;;${url}\x07${label}\x1b]8;;\x07`;

test('find counts matches by case and pattern, steps through them, and Esc returns the keyboard', async ({
  app,
}) => {
  const shell = await print(app, `Needle-1\n${'hay\n'.repeat(200)}needle-2\nneedle-x`);
  const { page } = app;
  const bar = page.getByRole('search');
  const count = bar.getByRole('status');
  await app.shortcut('F');
  await page.keyboard.type('needle');
  await expect(count).toHaveText('3 of 3');
  await page.keyboard.press('Enter');
  await bar.getByRole('button', { name: 'Previous match' }).click();
  await expect(count).toHaveText('1 of 3');
  await expect(app.drawn(shell)).toContainText('Needle-1');
  await page.keyboard.press('Shift+Enter');
  await expect(count).toHaveText('2 of 3');
  await bar.getByRole('button', { name: 'Match case' }).click();
  await expect(count).toHaveText('1 of 2');

  await page.keyboard.type(String.raw`-(\d`);
  await expect(count).toHaveText('No matches');
  await bar.getByRole('button', { name: 'Regular expression' }).click();
  await expect(bar.getByRole('alert')).toContainText('unterminated group');
  expect((await axe(page, { include: '.find' })).violations).toEqual([]);
  await page.keyboard.type(')');
  await expect(count).toHaveText('1 of 1');
  await bar.getByRole('textbox').fill('q*');
  await expect(count).toHaveText('No matches');
  await bar.getByRole('textbox').fill('.');
  await expect(count).toHaveText(/ of 6\d\d$/);
  const highlights = page.locator('.xterm-find-result-decoration');
  await expect(highlights).not.toHaveCount(0);

  await page.keyboard.press('Escape');
  await expect(bar).toBeHidden();
  await expect(highlights).toHaveCount(0);
  expect(await app.focusedShell()).toBe(shell);
  await app.shortcut('J');
  const drawer = await app.focusedShell(shell);
  await app.shortcut('F');
  await expect(page.locator(`[data-shell="${drawer}"]`).getByRole('textbox', { name: 'Find' })).toBeFocused();
});

test('5,000 lines are kept above the screen', async ({ app }) => {
  const shell = await app.focusedShell();
  const { rows } = await app.owner.get(`shells/${shell}/screen`);
  // With the mark and the prompt, all but two rows of the screen hold numbered lines.
  await print(app, Array.from({ length: 5998 + rows }, (_, index) => `line-${index + 1}`).join('\n'));
  await app.shortcut('A');
  await app.shortcut('C');
  await expect.poll(async () => (await clipboardOf(app)()).slice(0, 10)).toBe('line-1001\n');
});

test('a link shows its real target, opens only with the modifier, and only if it is http, https or mailto', async ({
  app,
}) => {
  await app.electron.evaluate(({ shell }) => {
    const opened: string[] = ((globalThis as any).opened = []);
    shell.openExternal = async (url) => void opened.push(url);
  });
  const links = [
    ['(https://a.test/x_(y)).', 'https://a.test/x_(y)'],
    [osc8('https://label.test@real.test/', 'https://label.test'), 'https://real.test/'],
    ['<mailto:ada@a.test>', 'mailto:ada@a.test'],
    [osc8('file:///nowhere', 'a file'), 'file:///nowhere'],
  ] as const;
  await print(app, links.map(([text]) => text).join('\n'));
  for (const [row, [, target]] of links.entries()) {
    await point(app, row, 3);
    await expect(app.page.getByRole('tooltip')).toContainText(target);
    if (row === 0) {
      // A resize and its repaint leave the link under a resting pointer alive.
      const rows = app.page.locator('.xterm-rows > div');
      const before = await rows.count();
      await app.resizeWindow(await app.page.evaluate(() => innerWidth), 600);
      await expect(rows).not.toHaveCount(before);
      await expect(app.page.getByRole('tooltip')).toContainText(target);
    }
    await click(app);
    await follow(app);
  }
  await expect(app.page.getByRole('alert')).toContainText('Only http, https and mailto');
  expect(await app.electron.evaluate(() => (globalThis as any).opened)).toEqual([
    'https://a.test/x_(y)',
    'https://label.test@real.test/',
    'mailto:ada@a.test',
  ]);
});

test('a file:line that exists opens in the editor, across wrapped rows and wide characters', async ({
  unstarted: app,
}) => {
  app.env.EDITOR = 'vim -u NONE -N -n --cmd "set ruler"';
  mkdirSync(join(app.home, 'src'));
  writeFileSync(join(app.home, 'src/漢字-notes.txt'), 'one\ntwo\nthree\n');
  await app.launch();
  const shell = await app.focusedShell();
  await app.enter('cd src; echo mov""ed');
  await app.shows(shell, 'moved');
  const { cols } = await app.owner.get(`shells/${shell}/screen`);
  await print(app, `${'語'.repeat(10).padEnd(cols - 13)}漢字-notes.txt:3:2 gone.txt:3`);
  const tooltip = app.page.getByRole('tooltip');
  await point(app, 1, 15);
  await expect(tooltip).toContainText(`${app.home}/src/漢字-notes.txt:3:2`);
  await point(app, 1, 20);
  await expect(tooltip).toBeHidden();
  await point(app, 0, cols - 3);
  await expect(tooltip).toBeVisible();
  await follow(app);
  await expect(app.panes.locator('.xterm-rows')).toContainText(/three.*3,2/);
  await app.enter(':q');
  await expect(app.page.locator('.pane')).toHaveCount(1);
  expect(await app.focusedShell()).toBe(shell);
});

test('a selection is copied by key and by menu, and on Linux the middle button pastes it', async ({
  app,
}) => {
  const shell = await print(app, 'alpha\nbeta\ngamma\ndelta');
  const ways = {
    alpha: () => app.shortcut('C'),
    beta: () =>
      process.platform === 'darwin' ? app.shortcut('C') : app.page.keyboard.press('Control+Insert'),
    async gamma() {
      await click(app, { button: 'right' });
      await app.page.getByRole('menuitem', { name: 'Copy' }).click();
    },
  };
  for (const [row, [word, copy]] of Object.entries(ways).entries()) {
    await point(app, row, 1);
    await click(app, { clickCount: 2 });
    await copy();
    await expect.poll(clipboardOf(app)).toBe(word);
  }
  await point(app, 3, 1);
  await click(app, { clickCount: 2 });
  await click(app, { button: 'middle' });
  await app.shortcut('V');
  await app.shows(shell, process.platform === 'linux' ? /\$ deltagamma$/ : /\$ gamma$/);

  await click(app, { button: 'right' });
  await app.page.getByRole('menuitem', { name: 'Split Right' }).click();
  await expect(app.panes).toHaveCount(2);
});

test('a selection outlasts the repaint that follows a resize', async ({ app }) => {
  const shell = await print(app, 'omega');
  await point(app, 0, 1);
  await click(app, { clickCount: 2 });
  const feed = await FeedReader.open(app.owner, `shells/${shell}/feed`);
  const { width, height } = await app.page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  await app.resizeWindow(width - 100, height);
  await feed.repaintedAfterResize();
  feed.close();
  await app.owner.post(`shells/${shell}/keys`, { text: 'later' });
  await expect(app.drawn(shell)).toContainText('later');
  await app.shortcut('C');
  await expect.poll(clipboardOf(app)).toBe('omega');
});

test('the Edit menu works in a text field, and leaves the terminal alone', async ({ app }) => {
  const shell = await app.focusedShell();
  await app.shortcut('F');
  const field = app.page.getByRole('textbox', { name: 'Find' });
  await app.page.keyboard.type('word');
  await app.menu('edit.selectAll');
  await app.menu('edit.cut');
  await expect(field).toHaveValue('');
  await expect.poll(clipboardOf(app)).toBe('word');
  await app.menu('edit.paste');
  await expect(field).toHaveValue('word');
  await app.menu('edit.undo');
  await expect(field).toHaveValue('');
  await app.menu('edit.redo');
  await expect(field).toHaveValue('word');
  expect(await app.shows(shell, PROMPT)).not.toContain('word');
});

test('OSC 52 writes the clipboard once, never from a hidden pane, and never reads it', async ({ app }) => {
  const shell = await print(app, `\x1b]52;c;${Buffer.from('copié').toString('base64')}\x07`);
  await expect.poll(clipboardOf(app)).toBe('copié');
  await app.electron.evaluate(({ clipboard }) => clipboard.writeText('mine'));
  await app.page.reload();
  await app.focusedShell();
  await app.enter(String.raw`printf '\e]52;c;?\aask''ed\n'; read -r reply; echo "[$reply]"`);
  await expect(app.drawn(shell)).toContainText('asked');
  await app.page.keyboard.press('Enter');
  await app.shows(shell, /\[\]\n\$$/);
  expect(await clipboardOf(app)()).toBe('mine');

  await app.menu('tab.new');
  const other = await app.focusedShell(shell);
  // Keys follow the news that the first pane is hidden, on one stream.
  await app.enter('echo sec""ond');
  await app.shows(other, 'second');
  await app.owner.post(`shells/${shell}/keys`, { text: `printf '\\e]52;c;aGk=\\ahid''den\\n'\r` });
  await app.shows(shell, 'hidden');
  await app.menu('tab.previous');
  await expect(app.drawn(shell)).toContainText('hidden');
  await app.enter('echo ba""ck');
  await expect(app.drawn(shell)).toContainText('back');
  expect(await clipboardOf(app)()).toBe('mine');
});

test('true colour is exact on a dark theme, and pale text is darkened on a light one', async ({ app }) => {
  const shell = await print(app, '\x1b[38;2;30;31;32mdusk \x1b[38;2;250;250;210mpale\x1b[m');
  await expect(app.drawn(shell).getByText('dusk')).toHaveCSS('color', 'rgb(30, 31, 32)');
  await expect(app.drawn(shell).getByText('pale')).toHaveCSS('color', 'rgb(250, 250, 210)');
  await app.page.emulateMedia({ colorScheme: 'light' });
  await expect(app.drawn(shell).getByText('pale')).toHaveCSS('color', /^rgb\(1[01]\d, 1[01]\d, \d+\)$/);
});

test('font zoom resizes the shell, and is remembered after a restart', async ({ app }) => {
  const shell = await app.focusedShell();
  const columns = async () => (await app.owner.get(`shells/${shell}/screen`)).cols;
  const before = await columns();
  for (const key of ['Equal', 'Equal', 'Equal', 'Minus']) await app.shortcut(key);
  await expect(app.drawn(shell)).toHaveCSS('font-size', '15px');
  await expect.poll(columns).toBeLessThan(before);
  await app.end();
  await app.launch();
  await expect(app.drawn(shell)).toHaveCSS('font-size', '15px');
  await app.shortcut('Digit0');
  await expect(app.drawn(shell)).toHaveCSS('font-size', '13px');
});

test('the font, scrollback and screen-reader settings apply at once', async ({ app }) => {
  const shell = await print(app, Array.from({ length: 200 }, (_, index) => `line-${index}`).join('\n'));
  const { rows } = await app.owner.get(`shells/${shell}/screen`);
  await app.owner.patch('settings', { set: { 'terminal.scrollback': 10 } });
  await expect
    .poll(async () => {
      await app.shortcut('A');
      await app.shortcut('C');
      return (await clipboardOf(app)()).split('\n').length;
    })
    .toBe(rows + 10);

  await app.owner.patch('settings', { set: { 'font.family': '3270 Nerd Font', 'font.size': 17 } });
  await expect(app.drawn(shell)).toHaveCSS('font-size', '17px');
  await expect(app.drawn(shell)).toHaveCSS('font-family', /^"3270 Nerd Font", "JetBrains Mono/);

  const spoken = app.page.locator('.xterm-accessibility-tree');
  await app.menu('terminal.screenReader');
  await expect(spoken).toContainText('line-199');
  await app.page.keyboard.type('echo on');
  await app.page.keyboard.press('Shift+Enter');
  await app.shows(shell, /\$ echo on\non\n\$$/);
  await app.menu('terminal.screenReader');
  await expect(spoken).toHaveCount(0);
});

test('the palette copies from the terminal, and the Edit menu pastes into the palette', async ({ app }) => {
  await print(app, 'chosen');
  await point(app, 0, 1);
  await click(app, { clickCount: 2 });
  await app.shortcut('P');
  await app.page.getByRole('option', { name: /^Copy(?! Mode)/ }).click();
  await expect.poll(clipboardOf(app)).toBe('chosen');
  await app.shortcut('P');
  await expect(app.page.getByRole('combobox')).toBeFocused();
  await app.menu('edit.paste');
  await expect(app.page.getByRole('combobox')).toHaveValue('chosen');
});
