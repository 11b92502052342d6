// The Terminal panel's Agent and Your shell views, beside the real Claude Code and a terminal.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { conversationOf, openConversation } from './support/conversation';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const scene = story(async ({ app, withModel }) => {
  const { model, project } = await withModel();
  model.on(
    'WORK',
    { tool: 'Bash', input: { command: 'echo first' } },
    {
      tool: 'mcp__tandem__run',
      input: { command: 'seq 80; echo waiting; until [ -e go ]; do sleep 0.05; done; false' },
    },
    { text: 'Finished.' },
  );
  model.on('MORE', { tool: 'Bash', input: { command: 'echo spoken' } }, { text: 'Again.' });
  await app.launch();
  const { page } = app;
  const terminalPane = await app.focusedShell();
  const panel = app.panes.getByRole('region', { name: 'Terminal', exact: true });
  const tab = (name: string) => panel.getByRole('tab', { name });
  const commands = panel.getByRole('region', { name: 'What the agent ran' });
  const blocks = commands.getByRole('listitem');
  const screen = panel.locator('.xterm-rows');
  const fromEnd = () => commands.evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight);
  return { app, page, project, terminalPane, panel, tab, commands, blocks, screen, fromEnd };
});

/** The agent pane. */
let id: string;
/** A process that was left running in Your shell. */
let pid: number;
const conversation = () => conversationOf(scene().app, id);

test('a terminal pane lists what its agent ran, a page at a time', async () => {
  const { app, page, terminalPane, panel, commands, blocks, fromEnd } = scene();
  const agent = await app.agentOf(terminalPane);
  await app.command('Show or Hide Terminal Panel');
  await expect(panel).toContainText('No commands yet.');
  for (let step = 1; step <= 55; step++) await agent.post('ptyshell/run', { command: `echo step ${step}.` });
  await expect(blocks.last()).toContainText('step 55.');
  await expect(blocks).toHaveCount(50);
  await expect.poll(fromEnd).toBeLessThan(2);
  await commands.getByRole('button', { name: 'Show earlier commands' }).press('Enter');
  await expect(blocks).toHaveCount(55);
  await agent.post('ptyshell/run', { command: 'echo step 56.' });
  await expect(blocks).toHaveCount(56);
  await expect(blocks.nth(4)).toBeInViewport();
  await panel.getByRole('button', { name: 'Follow the latest' }).click();
  await expect(blocks.filter({ hasText: 'step 56.' })).toBeInViewport();
  await page.keyboard.press('Escape');
});

test("a conversation's commands show as they print", async () => {
  const { app, project, tab, blocks, fromEnd } = scene();
  id = await openConversation(app, 'Claude Code', project, 'WORK');
  const { approval } = conversation();
  await app.command('Show or Hide Terminal Panel');
  await approval
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  await expect(blocks).toHaveText([/echo first.*done.*first/s, /running.*80\nwaiting$/s]);
  await expect(tab('Agent')).toHaveAttribute('data-activity');
  await expect.poll(fromEnd).toBeLessThan(2);
});

test("Your shell is in the pane's folder, and has no token", async () => {
  const { app, panel, tab, screen } = scene();
  const { log } = conversation();
  await tab('Your shell').click();
  await expect(screen).toContainText('$');
  await expect(panel.getByLabel('Your shell', { exact: true }).last()).toBeFocused();
  await app.enter('touch go; echo "token [$TANDEM_TOKEN]"');
  await expect(screen).toContainText('token []');
  await expect(log).toContainText('Finished.');
});

test('Your shell pastes, copies and finds as a terminal does', async () => {
  const { app, page, panel, screen } = scene();
  const { composer } = conversation();
  await app.electron.evaluate(({ clipboard }) => clipboard.writeText('echo pas""ted'));
  await app.shortcut('V');
  await expect(screen).toContainText('pas""ted');
  await page.keyboard.press('Enter');
  await expect(screen).toContainText('pasted');
  await app.shortcut('A');
  await app.shortcut('C');
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toContain('pasted');
  await expect(composer).toHaveValue('');
  await app.shortcut('F');
  await expect(panel.locator('.find input')).toBeFocused();
  await page.keyboard.press('Escape');
  await inspect(page, 'your-shell');
});

test("a card goes to its command's place", async () => {
  const { app, commands, blocks } = scene();
  const { log } = conversation();
  pid = await app.startProcess(
    '601',
    (command) => `${command} & until [ -e ~/speak ]; do sleep 0.05; done; echo "he""llo"`,
  );
  await log.getByRole('button', { name: 'Show in Terminal' }).first().click();
  await expect(commands.locator('[aria-current]')).toContainText('echo first');
  await expect(blocks.first()).toBeInViewport();
  await expect(blocks.last()).toContainText('exit 1');
});

test("Your shell's tab is marked when it prints out of sight", async () => {
  const { app, page, tab } = scene();
  writeFileSync(join(app.home, 'speak'), '');
  await expect(tab('Your shell')).toHaveAttribute('data-activity');
  await inspect(page, 'agent-commands', '.pane:not([hidden]) .panel');
});

test('Your shell outlives changes of view, tab and place', async () => {
  const { app, terminalPane, panel, tab, screen } = scene();
  const { composer } = conversation();
  await app.command('Next Tab');
  await expect(app.pane(terminalPane)).toBeVisible();
  await app.command('Next Tab');
  await expect(composer).toBeFocused();
  await panel.getByRole('button', { name: 'Move the Terminal panel' }).press('ArrowDown');
  await tab('Agent').press('End');
  await expect(screen).toContainText('hello');
  await expect(tab('Your shell')).not.toHaveAttribute('data-activity');
  expect(existsSync(`/proc/${pid}/fd/0`)).toBe(true);
});

test('in voice mode the commands are a side window, which opens at a new one', async () => {
  const { app, page, tab, screen } = scene();
  await app.shortcut('M');
  const voice = app.pane(id).getByRole('region', { name: 'Voice mode', exact: true });
  const side = voice.locator('.voice-window');
  await expect(voice).toBeVisible();
  await page.keyboard.press('t');
  await expect(side).toContainText('waiting');
  await page.keyboard.press('t');
  await expect(side).toHaveCount(0);
  await app.owner.post(`panes/${id}/messages`, { text: 'MORE' });
  await expect(side.getByRole('listitem').last()).toContainText(/echo spoken.*done.*spoken/s);
  await inspect(page, 'voice-commands', '.voice-window .ct-agent');
  await voice.getByRole('button', { name: 'Close Commands' }).click();
  await voice.getByRole('button', { name: 'Show in Terminal' }).click();
  await expect(side.locator('[aria-current]')).toContainText('echo spoken');
  await app.shortcut('M');
  await tab('Agent').press('End');
  await expect(screen).toContainText('hello');
});

test('asked for in voice mode, the panel comes back with its shell', async () => {
  const { app, page, panel, screen } = scene();
  const { composer } = conversation();
  await app.shortcut('M');
  await expect(panel).toBeHidden();
  await app.command('Show or Hide Terminal Panel');
  await expect(screen).toContainText('hello');
  await expect(composer).toBeFocused();
  await app.shortcut('M');
  await expect(panel).toBeHidden();
  await app.shortcut('E');
  await expect(page.locator('.notice')).toHaveText('Panels are hidden in voice mode.');
  await app.pane(id).locator('.pane-handle').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Show Terminal Panel' }).click();
  await expect(screen).toContainText('hello');
});

test('a reloaded window finds the same shell', async () => {
  const { page, tab, screen } = scene();
  const { composer } = conversation();
  await page.reload();
  await expect(composer).toBeFocused();
  await tab('Agent').press('End');
  await expect(screen).toContainText('hello');
});

test('a shell that has exited offers Restart', async () => {
  const { app, page, panel, screen } = scene();
  await page.keyboard.press('Enter');
  await app.enter('exit 4');
  await expect(panel.getByRole('alert')).toHaveText(['This shell has exited with code 4.']);
  await expect(panel.getByRole('button', { name: 'Restart' })).toBeFocused();
  await inspect(page, 'your-shell-ended');
  await page.keyboard.press('Enter');
  await expect(screen).toHaveText(/^\$\s*$/);
});

test('hiding the panel asks, then ends what its shell runs', async () => {
  const { app, page, panel } = scene();
  const { composer } = conversation();
  const second = await app.startProcess('602');
  await panel.getByRole('button', { name: 'Hide the Terminal panel' }).click();
  const question = page.getByRole('dialog', { name: 'Hide the Terminal panel?' });
  await expect(question.getByRole('listitem')).toHaveText([/^sleep 602/]);
  await inspect(page, 'your-shell-busy');
  await question.getByRole('button', { name: 'Hide', exact: true }).click();
  await expect.poll(() => [pid, second].some((each) => existsSync(`/proc/${each}/fd/0`))).toBe(false);
  await expect(composer).toBeFocused();
});

test('in a very short panel, only the list of jobs and the output scroll', async () => {
  const { app, page, panel } = scene();
  await app.resizeWindow(900, 480);
  for (const cmd of ['seq 99', 'seq 99', 'seq 99', 'seq 99', 'seq 99; sleep 600'])
    await app.owner.post('shell/create', { agent_block_id: id, cmd });
  await app.panes.getByRole('button', { name: /^running.*sleep 600/ }).click();
  await expect(panel.getByRole('region', { name: 'Output' })).toContainText('99');
  await expect(panel.getByRole('button', { name: /^running/ })).toBeInViewport();
  await expect(panel.getByRole('button', { name: 'Open full output' })).toBeInViewport({ ratio: 1 });
  expect(await panel.getByRole('tabpanel').evaluate((view) => view.scrollHeight - view.clientHeight)).toBe(0);
  await inspect(page, 'jobs-short', '.pane:not([hidden]) .panel');
});
