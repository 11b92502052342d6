import { until } from '../test/support/wait';
import { type App, PROMPT } from './support/app';
import { expect } from './support/fixtures';
import { recordTexts, withClockStopped } from './support/moments';
import { test } from './support/shared-app';

async function joinAsAgent(app: App) {
  const pane = await app.focusedShell();
  const agent = await app.agentOf(pane);
  const { shell_id: shell } = await agent.post('ptyshell/create');
  await app.shows(shell, PROMPT);
  const ptyshell = (name: string, body = {}) => agent.post(`ptyshell/${name}`, { shell_id: shell, ...body });
  return { pane, shell, ptyshell, bar: app.page.locator('.drawer-bar') };
}

test('a folded drawer says that an agent is using its shell, and opens on that same shell', async ({
  app,
}) => {
  const { pane, shell, ptyshell } = await joinAsAgent(app);
  const chip = app.page.locator('.pane-header .drawer-chip');
  await expect(chip).toHaveText('Shared shell');
  await withClockStopped(app, async () => {
    await ptyshell('input', { text: 'echo unseen-$((1+1))', keys: ['enter'] });
    await expect(chip).toContainText('Agent is using this shell');
  });
  await expect(app.drawn(shell)).toHaveCount(0);

  await app.shortcut('J');
  expect(await app.focusedShell(pane)).toBe(shell);
  await expect(app.drawn(shell)).toContainText('unseen-2');
  await app.shortcut('J');
  expect(await app.focusedShell(shell)).toBe(pane);
});

test('the rest of a burst is dropped even if the lease ends in the middle of it', async ({ app }) => {
  const { pane, shell, ptyshell, bar } = await joinAsAgent(app);
  await app.shortcut('J');
  await app.focusedShell(pane);
  const flashed = await recordTexts(app, '.drawer-bar [data-flash]');
  await withClockStopped(app, async () => {
    await ptyshell('input', { text: '' });
    await app.page.keyboard.type('echo ');
    await expect.poll(flashed).toEqual(['Agent is using this shell']);
    await app.page.keyboard.type('x');
    await ptyshell('stop');
    await app.enter('touch half');
    await expect.poll(flashed).toContain('Keys dropped: pause, then type again');
  });

  await expect(bar).toContainText('Agent has joined this shell');
  await app.enter('echo whole-$((1+1))');
  expect(await app.shows(shell, 'whole-2')).not.toContain('half');
});

test('Ctrl+C gets through a lease and ends it', async ({ app }) => {
  const { pane, shell, ptyshell } = await joinAsAgent(app);
  await app.shortcut('J');
  await app.focusedShell(pane);
  await ptyshell('input', { text: `sh -c 'echo start""ed; exec sleep 600'\r` });
  await app.shows(shell, 'started');
  await withClockStopped(app, async () => {
    await ptyshell('input', { text: '' });
    await app.page.keyboard.press('Control+C');
    await app.shows(shell, /\^C\n\$$/);
    expect(await ptyshell('stop')).toEqual({ released: false });
  });
});

test('Take over refuses the agent until Hand back, even across a fresh shell', async ({ app }) => {
  const { pane, shell, ptyshell, bar } = await joinAsAgent(app);
  await app.page.locator('.drawer-chip').click();
  await ptyshell('input', { text: '' });
  await bar.getByRole('button', { name: 'Take over' }).click();
  await expect(bar).toContainText('You have taken over');
  expect(await ptyshell('input', { text: 'x' })).toMatchObject({
    written: false,
    reason: 'human_in_control',
  });

  expect(await app.focusedShell(pane)).toBe(shell);
  await app.enter('exit 3');
  await expect(app.page.getByText('The shell exited with code 3.')).toBeVisible();
  await app.page.getByRole('button', { name: 'New shell' }).click();
  const fresh = await app.focusedShell(shell);
  expect(await ptyshell('input', { shell_id: fresh, text: 'x' })).toMatchObject({
    reason: 'human_in_control',
  });

  await bar.getByRole('button', { name: 'Hand back' }).click();
  await expect(bar).not.toContainText('You have taken over');
  expect(await ptyshell('input', { shell_id: fresh, text: 'x' })).toEqual({ written: true });
});

test('clicks and focus changes in a program that asks for them do not count as typing', async ({ app }) => {
  const { pane, shell, ptyshell } = await joinAsAgent(app);
  await ptyshell('input', { text: `printf '\\e[?1000;1006;1004h'; echo list""ening; cat -v\r` });
  await app.shows(shell, 'listening');
  await ptyshell('stop');
  await app.shortcut('J');
  await expect(app.drawn(shell)).toContainText('listening');
  await app.page.locator(`[data-shell="${shell}"]`).click();
  await app.page.locator(`[data-shell="${pane}"]`).click();
  await app.shows(shell, /\^\[\[<0;\d+;\d+M.*\^\[\[O/s);
  expect(await ptyshell('input', { text: 'x' })).toEqual({ written: true });
});

test("an open drawer sets the shell's size, and the agent's size returns when it folds", async ({ app }) => {
  const { pane, ptyshell } = await joinAsAgent(app);
  expect(await ptyshell('resize', { rows: 50, cols: 300 })).toEqual({ resized: true });
  await app.shortcut('J');
  await app.focusedShell(pane);
  await until(
    () => ptyshell('screen'),
    ({ cols }) => cols < 300,
  );
  expect(await ptyshell('resize', { rows: 40, cols: 90 })).toMatchObject({
    resized: false,
    reason: 'sized_by_view',
  });
  await app.shortcut('J');
  await expect.poll(() => ptyshell('screen')).toMatchObject({ rows: 50, cols: 300 });
});
