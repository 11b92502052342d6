// A day's work with no mouse, on tmux's keys, and then pictures and type.
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { screenshot } from '../test/support/attachments/images';
import { write } from '../test/support/repository/repository';
import { PROMPT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const ERROR = 'TypeError: cart is undefined at src/cart.ts:2';

const scene = story(async ({ app, withPuppet }) => {
  const puppet = await withPuppet({ 'keyboard.tmuxPrefix': 'C-b' });
  write(app.home, 'src/cart.ts', 'one\ntwo\n');
  write(
    app.home,
    'build',
    `seq 40; printf '\\033[31mType\\033[1mError\\033[m${ERROR.slice(9)}\\n'; seq 101 300\n`,
  );
  // A stand-in for an agent's text interface, which takes marked pastes.
  write(app.home, 'bin/codex', `#!/bin/sh\nprintf '\\033[?2004hready\\n'; exec cat -v\n`);
  chmodSync(join(app.home, 'bin/codex'), 0o755);
  app.env.PATH = `${join(app.home, 'bin')}:${app.env.PATH}`;
  write(app.home, '.bash_profile', `PS1='$ '\nPATH=~/bin:$PATH\nunset HISTFILE PROMPT_COMMAND\n`);
  app.env.EDITOR = 'vim -u NONE -N -n --cmd "set ruler"';
  await app.launch();
  const { page } = app;
  return {
    app,
    page,
    puppet,
    ids: { left: await app.focusedShell() } as Record<string, string>,
    /** Each key after the prefix. */
    tmux: async (...keys: string[]) => {
      for (const key of keys) await app.press('Control+b', key);
    },
    mode: page.getByRole('application'),
    clipboard: () => app.electron.evaluate(({ clipboard }) => clipboard.readText()),
    cols: async (id: string) => (await app.owner.get(`shells/${id}/screen`)).cols,
  };
});

test('the prefix lists its keys, splits and resizes, and twice is sent itself', async () => {
  const { app, page, ids, tmux, cols } = scene();
  await app.enter('sh build');
  await app.shows(ids.left!, /300\n\$$/);
  await app.press('Control+b');
  await expect(page.getByRole('region', { name: 'Keys after Ctrl+B' })).toContainText('%Split Right');
  await expect(page.locator('.chord-hints')).toHaveCSS('opacity', '1');
  await inspect(page, 'chord-hints');
  await app.press('Shift+Digit5');
  ids.right = await app.focusedShell(ids.left);
  const half = await cols(ids.right);
  await tmux('Control+ArrowLeft', 'Control+ArrowLeft');
  await expect.poll(() => cols(ids.right!)).toBeGreaterThan(half + 6);
  await tmux('Shift+E');
  await expect.poll(async () => Math.abs((await cols(ids.right!)) - (await cols(ids.left!)))).toBeLessThan(2);
  await page.keyboard.type('echo ac');
  await tmux('Control+b', 'q');
  await app.enter('b');
  await app.shows(ids.right, /\nabc\n\$$/);
});

test('an error in another pane is found, copied and sent to an agent', async () => {
  const { app, page, puppet, ids, tmux, mode, clipboard } = scene();
  ids.talk = (await app.owner.post('panes', { view: 'agent', provider: 'puppet', title: 'fixer' })).block_id;
  await tmux('f');
  await page.keyboard.type('typeerror: CART');
  await expect(page.getByRole('option')).toHaveText([new RegExp(`${ERROR}.*sh build.*You`)]);
  await inspect(page, 'search');
  await app.press('Enter');
  await expect(app.pane(ids.left!).getByRole('application', { name: 'Copy mode' })).toBeFocused();
  await expect(app.drawn(ids.left!)).toContainText(ERROR);
  await inspect(page, 'copy-mode');
  await app.press('y');
  await expect.poll(clipboard).toBe(ERROR);

  await tmux('[');
  await app.press('Shift+Slash');
  await app.enter('cart is');
  await page.keyboard.type('v3es');
  await expect(mode).toBeHidden();
  await expect(app.pane(ids.talk).locator('textarea:focus')).toHaveValue('```\ncart is undefined\n```\n');
  await app.enter('Why?');
  const turn = await puppet.turn();
  expect(turn.prompt).toBe('```\ncart is undefined\n```\nWhy?');
  turn.say('The basket was never made.');
  for (let step = 0; step < 150; step++)
    turn.update({
      sessionUpdate: 'tool_call',
      toolCallId: `${step}`,
      title: `Step ${step}`,
      status: 'completed',
    });
  turn.end();
  await expect(page.getByRole('log')).toContainText('Step 149');
  await tmux('l');
  expect(await app.focusedShell()).toBe(ids.left);
});

test('a hit in a conversation is scrolled to, and one that the terminal has lost is shown from its log', async () => {
  const { app, page, ids, tmux } = scene();
  await app.enter(String.raw`printf '\e[H\e[2J\e[3J'`);
  await app.shows(ids.left!, /^\$$/);
  await tmux('f');
  await app.enter('basket');
  await expect(page.getByRole('log').getByText('The basket was never made.')).toBeInViewport();
  await tmux('f');
  await app.enter('TypeError');
  await expect(page.getByRole('dialog', { name: /Stored output/ })).toContainText(`40${ERROR}101`);
  await inspect(page, 'search-stored');
  await app.press('Escape');
});

test('a hit goes to its own line, and not to a later one that begins with it', async () => {
  const { app, ids, tmux, mode, clipboard } = scene();
  await app.focusedShell();
  await app.enter('seq -f "FAIL""ED %g" 1 11 12');
  await app.shows(ids.left!, /FAILED 12\n\$$/);
  await tmux('f');
  await app.page.keyboard.type('FAILED 1');
  await app.page.getByRole('option').nth(1).click();
  await expect(mode).toBeFocused();
  await app.press('y');
  await expect.poll(clipboard).toBe('FAILED 1');
});

test('copy mode holds the screen still while the program goes on', async () => {
  const { app, ids, tmux, mode } = scene();
  await app.focusedShell();
  await tmux('[');
  await expect(mode).toBeFocused();
  await app.owner.post(`shells/${ids.left}/keys`, { text: 'seq 500000\r' });
  await app.shows(ids.left!, /500000\n\$$/);
  await tmux('ArrowRight');
  await app.focusedShell(ids.left);
  await tmux('ArrowLeft');
  await expect(mode).toBeFocused();
  await expect(app.drawn(ids.left!)).not.toContainText('99');
  await app.press('q');
  await expect(app.drawn(ids.left!)).toContainText('500000');
});

test('quick select copies a hash, and opens a path', async () => {
  const { app, page, ids, tmux, mode, clipboard } = scene();
  await app.enter('clear; echo https://example.com/a src/cart.ts:2 7acb9c7');
  await expect(app.drawn(ids.left!)).toContainText(/^https.*7acb9c7\$/);
  await tmux('Space');
  await expect(mode.locator('.mode-label')).toHaveText(['a', 's', 'd']);
  await inspect(page, 'quick-select');
  await app.press('a');
  await expect.poll(clipboard).toBe('7acb9c7');
  await tmux('Space');
  await app.press('Shift+S');
  await expect(app.panes.locator('.xterm-rows')).toContainText([/two.*2,1/]);
  await app.enter(':q');
  await expect(app.panes).toHaveCount(2);
  expect(await app.focusedShell()).toBe(ids.left);
});

test("typing goes to the tab's shells, marked, and to no agent", async () => {
  const { app, page, ids, tmux } = scene();
  await tmux('Shift+Quote');
  ids.agent = await app.focusedShell(ids.left);
  await app.enter('codex');
  await expect(app.row(ids.agent)).toContainText('Codex');
  await tmux(';', 'Shift+S');
  await expect(page.getByRole('button', { name: 'Typing into 2 panes' })).toHaveCount(2);
  await page.keyboard.type('echo bth');
  await app.press('ArrowLeft', 'ArrowLeft', 'o', 'Enter');
  for (const id of [ids.left!, ids.right!]) await app.shows(id, /\nboth\n\$$/);
  await inspect(page, 'typing-together');
  await app.owner.post(`shells/${ids.left}/keys`, {
    text: `read -rsp 'Pass''word: ' word; echo "got $word"\r`,
  });
  await expect(app.drawn(ids.left!)).toContainText('Password:');
  await app.enter('hunter2');
  await app.shows(ids.left!, 'got hunter2');
  await expect(page.getByRole('alert')).toContainText('only to the panes that ask');
  await tmux('Shift+S');
  await app.enter('echo alo""ne');
  await app.shows(ids.left!, /\nalone\n\$$/);
  await app.shows(ids.right!, /\nboth\n\$$/);
  await app.shows(ids.agent, /ready$/);
});

test('a selection is pasted into the text interface that the person was last in', async () => {
  const { app, page, ids, tmux } = scene();
  await expect(app.drawn(ids.left!)).toContainText(/alone\$/);
  await tmux('[');
  await page.keyboard.type('ks');
  await app.shows(ids.agent!, /\[200~```[^]*alone/);
  await app.owner.delete(`panes/${ids.agent}`);
});

test('the settings page records a chord, and warns of a shortcut that takes Ctrl+C', async () => {
  const { app, page, tmux } = scene();
  await tmux('Shift+Slash');
  await page.getByLabel('Search key bindings').fill('equalise');
  await page.getByRole('button', { name: 'Record a chord for Equalise Panes' }).press('Enter');
  await app.press('Alt+k', 'Equal');
  await expect(page.getByRole('button', { name: 'Change Equalise Panes: Alt+K =' })).toBeFocused();
  await app.press('Enter', 'Control+c');
  await expect(page.getByRole('dialog')).toContainText('Ctrl+C can no longer interrupt a program');
  await inspect(page, 'settings-chords');
  await page.getByRole('button', { name: 'Reset Equalise Panes' }).press('Enter');
  await app.press('Escape');
});

test('a pane is let manage the others, by a grant that says what it gives', async () => {
  const { app, page, ids } = scene();
  await app.owner.post(`panes/${ids.left}/focus`);
  await app.command('Let This Pane Manage');
  await expect(page.getByRole('dialog')).toContainText(
    /Any other program.*never covers approvals, pairing or extensions/,
  );
  await inspect(page, 'manager');
  await app.press('Enter');
  await expect(app.pane(ids.left!)).toContainText('Manages panes');
  await app.enter(
    `tandem rename -p ${ids.right} logs && echo 'echo pip""ed' | tandem send -p logs && tandem focus logs`,
  );
  await app.shows(ids.right!, /\npiped\n\$$/);
  expect(await app.focusedShell(ids.left)).toBe(ids.right);
});

test('img2sixel and chafa draw, across a switch of tabs and a reload, and what follows is on one row everywhere', async () => {
  const { app, page, tmux } = scene();
  writeFileSync(join(app.home, 'a.png'), screenshot(200, 70));
  await tmux('c');
  const shell = await app.focusedShell(scene().ids.right);
  write(
    app.home,
    'draw',
    'clear; img2sixel a.png; for form in sixels iterm kitty; do chafa -f $form -s 30x4 a.png; echo $form; done',
  );
  await app.enter('sh draw');
  await app.shows(shell, /kitty\n\$$/);
  const { lines } = await app.owner.get(`shells/${shell}/screen`);
  const tops = lines.flatMap((line, row) => (line.startsWith('[picture]') ? row : []));
  expect(tops).toHaveLength(4);
  const rows = app.drawn(shell).locator('> div');
  /** How many colours the first row of each picture has on the canvas. */
  const colours = () =>
    page.evaluate(
      ([id, wanted, count]) => {
        const canvas = document.querySelector<HTMLCanvasElement>(`[data-shell="${id}"] .pictures`);
        const height = (canvas?.height ?? 0) / count;
        const pixels = (row: number) =>
          canvas!.getContext('2d')!.getImageData(0, row * height, 80, height).data;
        return Math.min(
          ...wanted.map((row) => (height ? new Set(new Uint32Array(pixels(row).buffer)).size : 0)),
        );
      },
      [shell, tops, lines.length] as const,
    );
  for (const next of [
    () => inspect(page, 'pictures'),
    () => tmux('p', 'n'),
    () => page.reload(),
    () => undefined,
  ]) {
    await expect.poll(colours).toBeGreaterThan(2);
    await expect(rows.nth(lines.indexOf('kitty'))).toHaveText('kitty');
    await next();
  }
});

test('symbols draw with nothing installed, and ligatures are a setting', async () => {
  const { app, page } = scene();
  const shell = await app.focusedShell();
  await app.enter(
    String.raw`clear; printf '\e[44m \356\202\240 main \e[34;49m\356\202\260\e[m \357\204\225 \356\234\230 \363\260\212\242 a => b != c\n'`,
  );
  await app.shows(shell, PROMPT);
  const status = () =>
    page.evaluate(() => [...document.fonts].find(({ family }) => family.includes('Symbols'))?.status);
  await expect.poll(status).toBe('loaded');
  const arrow = app.drawn(shell).getByText('=>', { exact: true });
  await expect(arrow).toHaveCount(0);
  await app.owner.patch('settings', { set: { 'font.ligatures': true } });
  await expect(arrow).toHaveCSS('font-variant-ligatures', 'normal');
  await inspect(page, 'symbols');
});
