// What reaches a program when the person types, pastes, composes, clicks and drops.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, PROMPT } from './support/app';
import { expect } from './support/fixtures';
import { test } from './support/shared-app';

const BRACKETS = String.raw`\e[?2004h`;
const MOUSE = String.raw`\e[?1000;1006h`;

function copy(app: App, text: string): Promise<void> {
  return app.electron.evaluate(({ clipboard }, value) => clipboard.writeText(value), text);
}

/** Starts a raw-mode reader with these modes on. What it gives ends the reader, and says what it was sent. */
async function record(app: App, modes = ''): Promise<{ seen: () => string; finish(): Promise<string> }> {
  const shell = await app.focusedShell();
  const reader = `while IFS= read -rN1 c && [ "$c" != % ]; do printf %s "$c"; done`;
  const file = join(app.home, 'got');
  writeFileSync(file, '');
  // Through cat, since bash's own `read` would turn CR into LF.
  const script = `stty raw -echo; printf '${modes}recording'; cat </dev/tty > >(${reader} >got; kill $$) & trap 'kill $!; wait $!; stty sane; printf "\\ec"; exit' TERM; wait`;
  writeFileSync(join(app.home, 'record'), script);
  await app.enter('clear; bash record');
  await expect(app.drawn(shell)).toContainText('recording');
  const seen = () => readFileSync(file, 'utf8').replaceAll('\x1b', '⎋');
  return {
    seen,
    async finish() {
      await app.page.keyboard.press('%');
      await app.shows(shell, PROMPT);
      return seen();
    },
  };
}

test('1 MB pasted into a slow raw-mode reader arrives whole, while another pane answers', async ({ app }) => {
  const shell = await app.focusedShell();
  const text = Array.from({ length: 2 ** 16 }, (_, index) => `é${String(index).padStart(13, '0')} `).join('');
  const reader = `stty raw -echo; echo reading; { head -c 4096; touch began; until [ -e go ]; do sleep 0.05; done
    for _ in $(seq 255); do head -c 4096; done; } | sha256sum > sum; stty sane; cat sum`;
  writeFileSync(join(app.home, 'reader'), reader);
  await app.enter('bash reader');
  await expect(app.drawn(shell)).toContainText('reading');
  await copy(app, text);
  await app.shortcut('V');
  await expect.poll(() => existsSync(join(app.home, 'began'))).toBe(true);

  await app.shortcut('T');
  const other = await app.focusedShell(shell);
  await app.enter('echo answer-$((6*7))');
  await expect(app.drawn(other)).toContainText('answer-42');
  await app.enter('touch go');
  expect(await app.shows(shell, /[\da-f]{64}/)).toContain(createHash('sha256').update(text).digest('hex'));
});

test('a paste too large for the program is reported, and none of it is sent', async ({ app }) => {
  const reader = await record(app);
  await copy(app, 'x'.repeat(9 * 2 ** 20));
  await app.shortcut('V');
  await expect(app.page.getByRole('alert')).toContainText('was not sent');
  expect(await reader.finish()).toBe('');
});

test('a bracketed paste has one pair of brackets whatever is in it, and no warning', async ({ app }) => {
  const reader = await record(app, BRACKETS);
  await copy(app, 'x \x1b[201~ y\nz');
  await app.shortcut('V');
  await expect.poll(reader.seen).toContain('z');
  expect(await reader.finish()).toBe('⎋[200~x ␛[201~ y\rz⎋[201~');
});

test('every way of pasting several lines without brackets asks first', async ({ app }) => {
  const reader = await record(app);
  const { page } = app;
  const warning = page.getByRole('dialog', { name: 'Paste 2 lines?' });
  await copy(app, 'one\ntwo');
  const routes = [
    () => app.shortcut('V'),
    () => page.keyboard.press('Shift+Insert'),
    () => app.menu('edit.paste'),
    async () => {
      await page.locator('.xterm').click({ button: 'right' });
      await page.getByRole('menuitem', { name: 'Paste' }).click();
    },
  ];
  for (const route of routes) {
    await route();
    await expect(warning.locator('code')).toHaveText(['one', 'two']);
    await page.keyboard.press('Escape');
    await expect(warning).toBeHidden();
  }
  await app.shortcut('V');
  await warning.getByRole('button', { name: 'Paste as one line' }).click();
  await app.shortcut('V');
  await expect(warning).toBeVisible();
  await page.keyboard.press('Enter');
  expect(await reader.finish()).toBe('one twoone\rtwo');
});

/** As agents' text interfaces do, it sends on CR, and starts a new line on Ctrl+J or the kitty form of Shift+Enter. */
const AGENT = String.raw`
  const newLine = process.argv[2] === 'kitty' ? '\x1b[13;2u' : '\n';
  let keys = '';
  process.stdin.setRawMode(true).on('data', (bytes) => {
    keys += bytes;
    const lines = JSON.stringify(keys.replace('\r', '').split(newLine));
    console.log(keys.endsWith('\r') ? '\x1b[<usent' : 'draft', lines);
    if (keys.endsWith('\r')) process.exit();
  });
  console.log(newLine === '\n' ? 'ready' : '\x1b[>1uready');`;

test('Shift+Enter starts a new line in an agent, with or without kitty keys, and is Enter in a shell', async ({
  app,
}) => {
  const shell = await app.focusedShell();
  writeFileSync(join(app.home, 'agent.cjs'), AGENT);
  writeFileSync(join(app.home, 'agent'), `ELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' agent.cjs $1`);
  for (const keys of ['plain', 'kitty']) {
    await app.page.keyboard.type(`clear; sh agent ${keys}; echo end-${keys}`);
    await app.page.keyboard.press('Shift+Enter');
    await expect(app.drawn(shell)).toHaveText(/^ready\s*$/);
    for (const key of ['a', 'Shift+Enter', 'b']) await app.page.keyboard.press(key);
    expect(await app.shows(shell, 'draft ["a","b"]')).not.toContain('sent');
    await app.page.keyboard.press('Enter');
    await app.shows(shell, `sent ["a","b"]\nend-${keys}\n$`);
    await expect(app.drawn(shell)).toContainText(`end-${keys}`);
  }
});

test('Backspace erases the whole of é in cat', async ({ app }) => {
  const shell = await app.focusedShell();
  await app.enter('echo go""ing; cat > got');
  await app.shows(shell, 'going');
  await app.page.keyboard.type('aé');
  await app.shows(shell, 'aé');
  await app.page.keyboard.press('Backspace');
  await app.enter('b');
  await app.page.keyboard.press('Control+D');
  await app.shows(shell, PROMPT);
  expect(readFileSync(join(app.home, 'got'), 'latin1')).toBe('ab\n');
});

test('Enter commits composed text, and is not sent', async ({ app }) => {
  const reader = await record(app);
  const cdp = await app.page.context().newCDPSession(app.page);
  // Most input methods mask the key as 229; some let its own code through.
  for (const [index, windowsVirtualKeyCode] of [229, 13].entries()) {
    const enter = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode };
    for (const text of ['にほんご', '日本語']) {
      await cdp.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
      await expect(app.page.locator('.composition-view')).toContainText(text);
    }
    await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...enter });
    await cdp.send('Input.insertText', { text: '日本語' });
    await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', ...enter });
    await expect.poll(reader.seen).toBe('日本語'.repeat(index + 1));
  }
  expect(await reader.finish()).toBe('日本語日本語');
});

test('a program that asks for the mouse gets every button, and Shift brings the menu back', async ({
  app,
}) => {
  await app.page.locator('.xterm').dblclick({ position: { x: 3, y: 5 } });
  const reader = await record(app, MOUSE);
  const terminal = app.page.locator('.xterm');
  const position = { x: 3, y: 5 };
  for (const button of ['left', 'middle', 'right'] as const) await terminal.click({ position, button });
  await expect(app.page.getByRole('menu')).toBeHidden();
  await terminal.click({ position, button: 'right', modifiers: ['Shift'] });
  await expect(app.page.getByRole('menu')).toBeVisible();
  await app.page.keyboard.press('Escape');
  expect(await reader.finish()).toBe([0, 1, 2].map((code) => `⎋[<${code};1;1M⎋[<${code};1;1m`).join(''));
});

test('dropped files are typed as quoted paths, and a drop elsewhere does nothing', async ({ app }) => {
  const shell = await app.focusedShell();
  const files = [`it's $(here).txt`, 'two\nlines'].map((name) => join(app.home, name));
  for (const [index, file] of files.entries()) writeFileSync(file, `content-${index}\n`);
  const cdp = await app.page.context().newCDPSession(app.page);
  const drop = async (x: number, y: number) => {
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await cdp.send('Input.dispatchDragEvent', {
        type,
        x,
        y,
        data: { items: [], files, dragOperationsMask: 1 },
      });
  };
  const url = app.page.url();
  await app.page.keyboard.type('cat ');
  await drop(20, 300);
  await drop(600, 300);
  await app.shows(shell, /lines'/);
  await app.page.keyboard.press('Enter');
  expect((await app.shows(shell, PROMPT)).match(/content-\d/g)).toEqual(['content-0', 'content-1']);
  expect(app.page.url()).toBe(url);
});
