// Command marks, the history view, and erasing.
import { execFileSync } from 'node:child_process';
import type { Locator } from '@playwright/test';
import { type App, PROMPT } from './support/app';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';
import { test } from './support/shared-app';

const clipboardOf = (app: App) => () => app.electron.evaluate(({ clipboard }) => clipboard.readText());
const markOf = (app: App, name: string | RegExp) => app.page.locator('.gutter').getByRole('button', { name });
const rowsOf = (app: App) => app.page.getByRole('grid').getByRole('row');

/** Types a command at the keyboard, and waits for its end. */
async function run(app: App, shell: string, command: string): Promise<void> {
  await app.enter(command);
  await expect
    .poll(async () => (await app.owner.get(`shells/${shell}/commands`)).commands.at(-1))
    .toMatchObject({ command, running: false });
}

/** Fills the history's search box, and presses keys with Shift before any answer can have come. */
async function typeAtOnce(app: App, query: string, keys: string[]): Promise<void> {
  await app.page.getByRole('combobox').evaluate(
    async (box: HTMLInputElement, typed) => {
      box.select();
      document.execCommand('insertText', false, typed.query);
      for (const key of typed.keys) {
        await Promise.resolve();
        box.dispatchEvent(new KeyboardEvent('keydown', { key, shiftKey: true, bubbles: true }));
      }
    },
    { query, keys },
  );
}

/** Waits until a mark is level with the row that has this text. */
async function expectBeside(mark: Locator, text: string): Promise<void> {
  const rowText = () =>
    mark.evaluate((element) => {
      const { top } = element.getBoundingClientRect();
      // It may have scrolled out of view, and so out of the page, since it was found.
      const rows = [...(element.closest('.surface')?.querySelectorAll('.xterm-rows > div') ?? [])];
      return rows.find((row) => Math.abs(row.getBoundingClientRect().top - top) < 2)?.textContent.trim();
    });
  await expect.poll(rowText).toBe(text);
}

/** The agent of a terminal pane runs commands in its drawer, which stays folded. */
async function runAsAgent(app: App, pane: string, commands: string[]): Promise<string> {
  const agent = await app.agentOf(pane);
  const { shell_id } = await agent.post('ptyshell/create');
  await app.shows(shell_id, PROMPT);
  for (const command of commands) {
    await agent.post('ptyshell/input', { shell_id, text: command, keys: ['enter'] });
    await expect
      .poll(async () => (await app.owner.get(`shells/${shell_id}/commands`)).commands.at(-1))
      .toMatchObject({ command, running: false });
  }
  await agent.post('ptyshell/stop', { shell_id });
  return shell_id;
}

test('a mark stays beside its command through scrolling, a resize, a reload and a full-screen program', async ({
  app,
}) => {
  const shell = await app.focusedShell();
  await run(app, shell, 'seq 100');
  await run(app, shell, "printf '%0300d\\n' 1");
  await run(app, shell, 'false');
  const mark = markOf(app, /^false: Failed with exit code 1, run by you/);
  await expectBeside(mark, '$ false');
  await run(app, shell, 'seq 3');
  await expectBeside(mark, '$ false');
  await app.resizeWindow(800, 600);
  await expectBeside(mark, '$ false');
  await app.page.reload();
  await expectBeside(mark, '$ false');

  await app.focusedShell();
  await app.enter('read; tput smcup; read; tput rmcup');
  await expect(markOf(app, /^read.*: Running/)).toBeVisible();
  await app.enter('');
  await expect(app.page.locator('.mark')).toHaveCount(0);
  await app.page.reload();
  await expect(app.page.locator('.xterm-helper-textarea')).toBeFocused();
  await app.enter('');
  await expectBeside(mark, '$ false');

  await run(app, shell, 'seq -f %060g 45000');
  await run(app, shell, 'true');
  await expectBeside(markOf(app, /^true: Succeeded/), '$ true');
  await expect(app.page.locator('.mark')).toHaveCount(1);
});

test('the keys go from command to command, and a mark copies its command and output', async ({ app }) => {
  const shell = await app.focusedShell();
  for (const command of ['echo one; echo two', 'seq 200', 'echo last']) await run(app, shell, command);
  await expect(markOf(app, /^echo last: Succeeded/)).toBeVisible();
  const current = app.page.locator('[data-current] .mark');
  for (const row of ['$ echo last', '$ seq 200', '$ echo one; echo two']) {
    await app.shortcut('PageUp');
    await expectBeside(current, row);
  }
  for (const [item, text] of [
    ['Copy Output', 'one\ntwo'],
    ['Copy Command', 'echo one; echo two'],
  ]) {
    await current.click();
    await app.page.getByRole('menuitem', { name: item }).click();
    await expect.poll(clipboardOf(app)).toBe(text);
  }
  await app.shortcut('PageDown');
  await expectBeside(current, '$ seq 200');
  await app.command('Highlighted Command: Copy Output');
  await expect.poll(clipboardOf(app)).toMatch(/^1\n2\n[^]*\n200$/);
  await app.shortcut('PageDown');
  await expectBeside(current, '$ echo last');
  await app.shortcut('PageDown');
  await expect(current).toHaveCount(0);
  await app.command('Last Command: Copy Output');
  await expect.poll(clipboardOf(app)).toBe('last');
});

test('the history searches, filters and copies, and goes to a command in a folded drawer of another tab', async ({
  app,
}) => {
  const { page } = app;
  const pane = await app.focusedShell();
  const shared = await runAsAgent(app, pane, ['echo push --force', 'seq 200', 'ls /missing']);
  await app.shortcut('T');
  await run(app, await app.focusedShell(pane), 'false prepush');

  await app.shortcut('Y');
  await expect(rowsOf(app)).toHaveCount(5);
  await page.getByRole('button', { name: 'Failed', exact: true }).click();
  await expect(rowsOf(app)).toContainText(['false prepush', 'ls /missing']);
  await page.getByRole('button', { name: 'Agents', exact: true }).click();
  await expect(rowsOf(app)).toHaveText([/^2ls \/missingbash \(drawer\)·~Agent/]);
  await page.getByRole('button', { name: 'Anyone' }).click();
  await page.getByRole('button', { name: 'Failed', exact: true }).click();
  await page.getByRole('combobox').fill('"(*');
  await expect(page.getByText('No command matches')).toBeVisible();
  await page.getByRole('combobox').fill('push');
  await expect(rowsOf(app)).toHaveCount(2);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Shift+Enter');
  await expect.poll(clipboardOf(app)).toBe('echo push --force');

  await typeAtOnce(app, 'missing', ['Enter']);
  await expect.poll(clipboardOf(app)).toBe('ls /missing');
  await typeAtOnce(app, 'push', ['ArrowDown', 'Enter']);
  await expect.poll(clipboardOf(app)).toBe('echo push --force');
  await expect(rowsOf(app)).toHaveCount(2);

  await page.keyboard.press('Enter');
  await expect(page.locator(`[data-shell="${shared}"] textarea`)).toBeFocused();
  await expectBeside(markOf(app, /^echo push.*run by the agent/), '$ echo push --force');
});

test('the history pages, follows new commands, names a closed pane, and is cleared after asking', async ({
  app,
}) => {
  const { page } = app;
  await app.shortcut('Y');
  await expect(page.getByText('No commands yet')).toBeVisible();
  const { block_id: other } = await app.owner.post('panes', { view: 'term' });
  await app.shows(other, PROMPT);
  const text = Array.from({ length: 110 }, (_, index) => `: ${index}\r`).join('');
  await app.owner.post(`shells/${other}/keys`, { text });
  await expect(rowsOf(app).first()).toContainText(': 109');
  await expect(rowsOf(app)).toHaveCount(100);
  await rowsOf(app).last().scrollIntoViewIfNeeded();
  await expect(rowsOf(app)).toHaveCount(110);

  await app.owner.delete(`panes/${other}`);
  await expect(rowsOf(app).last()).toContainText('closed');
  await rowsOf(app).last().click();
  await expect(page.getByText('That pane is closed.')).toBeVisible();

  await page.getByRole('button', { name: 'Clear…' }).click();
  expect((await app.owner.post('history/search')).commands).not.toEqual([]);
  await page.getByRole('button', { name: 'Clear history' }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  app.writeSettings({ 'history.enabled': false });
  await app.shortcut('Y');
  await expect(page.getByText('Nothing is stored')).toBeVisible();
  await page.getByRole('button', { name: 'Turn on' }).click();
  await expect(page.getByText('No commands yet')).toBeVisible();
});

test('commands run on a full disk are stored later, and one that a crash cuts short has no exit code', async ({
  app,
}) => {
  const shell = await app.focusedShell();
  const limitFiles = (bytes: string) =>
    execFileSync('prlimit', ['--pid', String(app.pid), `--fsize=${bytes}:`]);
  const warning = app.page.getByText('cannot save to its database');
  limitFiles('1');
  await run(app, shell, 'echo full');
  await expect(warning).toBeVisible();
  limitFiles('unlimited');
  await expect(warning).toHaveCount(0);
  await app.enter('cat');
  await app.shortcut('Y');
  await expect(rowsOf(app).first()).toContainText('running');

  await app.end('SIGKILL');
  await app.launch();
  await app.focusedShell();
  await app.shortcut('Y');
  await expect(rowsOf(app)).toContainText(['cat', 'echo full']);
  await expect(rowsOf(app).first().getByLabel('Exit code unknown')).toBeVisible();
});

test('Erase Output asks, and then leaves only a working prompt', async ({ app }) => {
  const shell = await app.focusedShell();
  await run(app, shell, 'yes hunter2 | head -n 100');
  await run(app, shell, 'echo hunter2');
  await app.page.locator('.surface-host').click({ button: 'right' });
  await app.page.getByRole('menuitem', { name: 'Erase Output…' }).click();
  await expect(app.drawn(shell)).toContainText('hunter2');
  await app.page.getByRole('button', { name: 'Erase', exact: true }).click();
  await expect(app.drawn(shell)).toHaveText('$');
  await expect(app.page.locator('.mark')).toHaveCount(0);
  await app.focusedShell();
  await run(app, shell, 'echo again');
  await expectBeside(markOf(app, /^echo again: Succeeded/), '$ echo again');
});

test('axe finds nothing wrong with the marks or the history, dark or light, small or large', async ({
  app,
}) => {
  test.setTimeout(180_000);
  const { page } = app;
  const pane = await app.focusedShell();
  await runAsAgent(app, pane, ['cd /usr/share', 'ls /missing', 'echo migrated 3 tables']);
  for (const command of ['echo hello', 'no-such-program', `true ${'--a-long-option '.repeat(9)}end`])
    await run(app, pane, command);
  await app.enter(`TOKEN=ghp_${'aB3dE6gH9'.repeat(4)} sleep 600`);
  await app.shortcut('J');
  await expect(markOf(app, /^ls \/missing/)).toBeVisible();
  await app.shortcut('PageUp');

  for (const [width, height] of [
    [800, 600],
    [1920, 1080],
  ] as const) {
    await app.resizeWindow(width, height);
    await inspect(page, `${width}-marks`, '.gutter');
    await app.shortcut('Y');
    await expect(rowsOf(app)).toHaveCount(8);
    await expect(rowsOf(app).first()).toContainText(/TOKEN=\[masked\] sleep 600.*secret masked/);
    await page.keyboard.press('Shift+Enter');
    await expect(page.getByText('Copied without its secret.')).toBeVisible();
    await inspect(page, `${width}-history`, '.history');
    await page.keyboard.press('Escape');
  }
});
