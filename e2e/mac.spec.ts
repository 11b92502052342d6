// The window's page, told that it is on a Mac. The menus and the dock are Linux's, driven as macOS would drive its own.
import type { App } from './support/app';
import { expect } from './support/fixtures';
import { test } from './support/shared-app';

/** It lasts until the result is disposed of. */
async function asMac(app: App): Promise<AsyncDisposable> {
  const session = await app.page.context().newCDPSession(app.page);
  const userAgent = 'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)';
  await session.send('Emulation.setUserAgentOverride', { userAgent, platform: 'MacIntel' });
  await app.page.reload();
  await app.focusedShell();
  return { [Symbol.asyncDispose]: () => session.detach() };
}

/** Whether the page leaves the key alone, in which case macOS gives it to the menus. */
async function reachesMenus({ page }: App, keys: string): Promise<boolean> {
  const last = await page.evaluateHandle(() => {
    const events: KeyboardEvent[] = [];
    addEventListener('keydown', (event) => events.push(event), { capture: true });
    return events;
  });
  await page.keyboard.press(keys);
  return last.evaluate((events) => !events.at(-1)!.defaultPrevented);
}

test('Option and Cmd with arrows and Backspace edit a line in bash, zsh and fish', async ({ app }) => {
  await using _ = await asMac(app);
  const shell = await app.focusedShell();
  for (const [name, start] of [
    ['bash', 'true'],
    ['zsh', `PS1='$ ' zsh -f`],
    [
      'fish',
      `fish -NC 'function fish_prompt; echo -n "$ "; end; set fish_autosuggestion_enabled 0'`.replace(
        '"$',
        '"\\$',
      ),
    ],
  ] as const) {
    await app.enter(`clear; ${start}`);
    await app.shows(shell, /^\$$/);
    const type = (text: string) => app.page.keyboard.insertText(text);
    await type('mistake');
    await app.press('Meta+Backspace');
    await type('one three wrong');
    await app.press('Alt+Backspace', 'Alt+ArrowLeft');
    await type('two ');
    await app.press('Meta+ArrowLeft');
    await type('echo ');
    await app.press('Alt+ArrowRight');
    await type(',');
    await app.press('Meta+ArrowRight');
    await app.enter(name);
    // zsh goes on to the next word's start.
    await app.shows(shell, new RegExp(`\none${name === 'zsh' ? ' ,' : ', '}two three ${name}\n\\$$`));
  }
});

test('a program that uses kitty’s protocol gets those keys as they are, and Cmd+M still minimises', async ({
  app,
}) => {
  await using _ = await asMac(app);
  const shell = await app.focusedShell();
  await app.enter(`clear; printf '\\e[>1uready\\n'; cat`);
  await expect(app.drawn(shell)).toHaveText(/^ready\s*$/);
  expect(await reachesMenus(app, 'Meta+m')).toBe(true);
  await app.press('Alt+ArrowLeft', 'Meta+ArrowLeft');
  await app.shows(shell, /ready\n\^\[\[1;3D\^\[\[1;9D$/);
});

test('Cmd+K clears the view, and Cmd+Option with an arrow goes to another pane', async ({ app }) => {
  await using _ = await asMac(app);
  const shell = await app.focusedShell();
  await app.enter('seq 200');
  await app.shows(shell, /200\n\$$/);
  await app.press('Meta+k');
  await expect(app.drawn(shell)).toHaveText(/^\$\s*$/);
  await app.press('Meta+d');
  const other = await app.focusedShell(shell);
  await app.press('Meta+Alt+ArrowLeft');
  expect(await app.focusedShell(other)).toBe(shell);
  await expect(app.drawn(shell)).toHaveText(/^\$\s*$/);
});

test('in Settings, Cmd+W closes the dialog and not the pane, and only editing keys reach the menus', async ({
  app,
}) => {
  await using _ = await asMac(app);
  const shell = await app.focusedShell();
  await app.press('Meta+,');
  await app.page.getByRole('dialog').waitFor();
  const reached = [];
  for (const key of ['d', 't', 'k', 'c', 'w']) if (await reachesMenus(app, `Meta+${key}`)) reached.push(key);
  expect(reached).toEqual(['c', 'w']);
  await app.menu('pane.close');
  await expect(app.page.getByRole('dialog')).toHaveCount(0);
  expect(await app.focusedShell()).toBe(shell);
  await expect(app.panes).toHaveCount(1);
});
