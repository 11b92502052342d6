import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Page } from '@playwright/test';
import { isAlive } from '../test/support/children';
import { serve } from './support/agents';
import { ELECTRON, MOD, ROOT, SANDBOX_FLAGS } from './support/app';
import { expect, test } from './support/fixtures';

const shows = (page: Page, pane: string) =>
  expect(page.locator('.pane[data-focused]:visible')).toHaveAttribute('data-pane', pane);

test('a tab moves to a window of its own, each window keeps its own focus, and both come back', async ({
  app,
}) => {
  const first = await app.focusedShell();
  await app.shortcut('T');
  const second = await app.focusedShell(first);
  const opened = app.electron.waitForEvent('window');
  await app.command('Move Tab to New Window');
  const other = await opened;
  await shows(other, second);
  await shows(app.page, first);

  await app.shortcut('D');
  const beside = await app.focusedShell(first);
  await expect(other.locator('[data-row]')).toHaveCount(3);
  await shows(other, second);
  await other.keyboard.press(`${MOD}+T`);
  await expect(app.rows).toHaveCount(4);
  const third = (await app.owner.get('panes')).panes[3]!.block_id;
  await shows(other, third);
  await shows(app.page, beside);

  const kept = async () => (await app.owner.post('app/windows', {})).windows;
  await expect.poll(async () => JSON.stringify(await kept())).toContain(third);
  const [one, two] = await kept();
  await app.owner.post('app/windows', {
    windows: [
      { ...one, x: 40, y: 30, width: 700, height: 500 },
      { ...two, x: 9000 },
    ],
  });
  await app.end();
  await app.launch();
  await expect.poll(() => app.electron.windows().length).toBe(2);
  const focused = (page: Page) => page.locator('.pane[data-focused]:visible').getAttribute('data-pane');
  expect(new Set(await Promise.all(app.electron.windows().map(focused)))).toEqual(new Set([beside, third]));
  // Only one of them shows the services' current tab, so the other has to ask for its shell.
  for (const page of app.electron.windows())
    await expect(page.locator('.pane[data-focused]:visible .xterm-rows')).toContainText('restored');
  const bounds = await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().map((each) => each.getBounds()),
  );
  expect(bounds).toContainEqual({ x: 40, y: 30, width: 700, height: 500 });
  expect(Math.max(...bounds.map(({ x }) => x))).toBeLessThan(1000);
});

test('beside a `tandem serve` the app shows it, outlasts its restart, and quits without it', async ({
  unstarted: app,
}) => {
  await serve(app);
  const pane = (await app.owner.post('panes', { view: 'term', focus: true })).block_id;
  await app.launch();
  await app.focusedShell();
  await app.enter('echo serv""ed');
  await expect(app.drawn(pane)).toContainText('served');
  const again = spawn(ELECTRON, [...SANDBOX_FLAGS, ROOT], { env: app.env, stdio: 'ignore' });
  expect(await once(again, 'exit')).toEqual([0, null]);

  process.kill(app.pid);
  await expect(app.page.getByRole('alert')).toContainText('Reconnecting');
  await expect.poll(() => isAlive(app.pid)).toBe(false);
  await serve(app);
  await expect(app.page.getByRole('alert')).toBeHidden();
  await app.focusedShell();
  await app.enter('echo ba""ck');
  await expect(app.drawn(pane)).toContainText('back');

  const exited = once(app.electron.process(), 'exit');
  await app.menu('app.quit');
  await exited;
  // What is left to end is the server.
  Object.assign(app, { electron: undefined });
  expect((await app.owner.get('panes')).panes).toHaveLength(1);
});
