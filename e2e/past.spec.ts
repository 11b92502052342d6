// Conversations that begin in the real `claude` and `codex`, typed in a shell, and go on in Tandem's own view.
import { join } from 'node:path';
import { TOOLS } from '../test/support/agents/tools';
import { write } from '../test/support/repository/repository';
import { PROMPT } from './support/app';
import { conversationOf } from './support/conversation';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const TYPED = [
  { provider: 'claude', task: 'Why is the CART empty?', reply: 'The cart is never saved.' },
  { provider: 'codex', task: 'Speed up the SEARCH page', reply: 'It needs an index.' },
] as const;

const scene = story(async ({ app, withModel }) => {
  const { model, project } = await withModel();
  for (const file of ['src/cart.ts', 'src/cart.test.ts', 'src/my notes.md'])
    write(project, file, 'one\ntwo\n');
  for (const { task, reply } of TYPED) model.on(task, { text: reply });
  app.env.EDITOR = 'vim -u NONE -N -n --cmd "set ruler"';
  await app.launch();
  const dialog = () => app.page.getByRole('dialog');
  const shown = async () => (await app.panes.getAttribute('data-pane'))!;
  return {
    app,
    model,
    project,
    dialog,
    typed: new Map<string, string>(),
    talk: async () => conversationOf(app, await shown()),
    past: () => dialog().getByRole('listbox', { name: 'Past conversations' }).getByRole('option'),
    lastSent: () => model.requests.findLast(({ aside }) => !aside)!,
    openPast: async () => {
      await app.menu('agent.resume');
      await dialog().getByLabel('Folder', { exact: true }).fill(project);
    },
  };
});

test('an agent that is typed is named in the sidebar, with its status and last words', async () => {
  const { app, project, typed } = scene();
  const start = async ({ provider, task, reply }: (typeof TYPED)[number]) => {
    const { block_id: id } = await app.owner.post('panes', { view: 'term', cwd: project, rows: 40 });
    typed.set(provider, id);
    await app.shows(id, PROMPT);
    await app.owner.post(`shells/${id}/keys`, { text: `${provider} '${task}'\r` });
    await expect(app.row(id)).toContainText(reply);
    await expect(app.row(id)).toContainText(TOOLS[provider].name);
    await expect(app.row(id).getByLabel('done')).toBeVisible();
  };
  await Promise.all(TYPED.map(start));
  await inspect(app.page, 'typed-agents');
});

test('after a restart it is offered Resume, in its own conversation', async () => {
  const { app, model, typed } = scene();
  await app.end();
  const asked = model.requests.length;
  await app.launch();
  for (const { provider, reply } of TYPED) {
    const id = typed.get(provider)!;
    await app.shows(id, PROMPT);
    await app.owner.post(`panes/${id}/focus`);
    if (provider === 'codex') await inspect(app.page, 'typed-resume');
    await app.pane(id).getByRole('button', { name: 'Resume', exact: true }).click();
    await app.shows(id, new RegExp(`^(?![^]*restored)[^]*${reply}|restored[^]*${reply}`));
    await app.owner.delete(`panes/${id}`);
  }
  expect(model.requests.slice(asked).filter(({ aside }) => !aside)).toEqual([]);
});

test('the launcher lists both, and searches them', async () => {
  const { app, dialog, past, openPast } = scene();
  await openPast();
  await expect(past()).toHaveCount(2);
  await inspect(app.page, 'past-conversations');
  await dialog().getByLabel('Search').fill('nothing of the kind');
  await expect(dialog()).toContainText('No conversation matches.');
  await app.press('Escape');
});

for (const { provider, task, reply } of TYPED.toReversed()) {
  test(`one that began in ${provider} is shown, and goes on with its earlier turns`, async () => {
    const { app, model, dialog, past, openPast, talk, lastSent } = scene();
    await openPast();
    await dialog().getByRole('radio', { name: 'Conversation' }).check();
    await dialog().getByLabel('Search').fill(task.slice(-12).toLowerCase());
    await expect(past()).toContainText([TOOLS[provider].name]);
    await app.press('Enter');
    await expect(dialog()).toBeHidden();
    await expect(app.panes.getByRole('log')).toContainText(reply);
    const { log, say, status } = await talk();
    await expect(log).toContainText(task);
    model.on('GO ON', { text: 'See src/cart.ts:2, and not src/gone.ts:2.' });
    await say('GO ON');
    await expect(log).toContainText('See src/cart.ts');
    await status('done');
    const texts = lastSent().messages.map(({ text }) => text);
    expect([task, reply].map((text) => texts.filter((each) => each.includes(text)).length)).toEqual([1, 1]);
  });
}

test("a reply's file:line opens the editor, if that file exists", async () => {
  const { app, talk } = scene();
  const { log } = await talk();
  await expect(log.getByRole('link')).toHaveText(['src/cart.ts:2']);
  await log.getByRole('link').click({ modifiers: ['ControlOrMeta'] });
  await expect(app.panes.locator('.xterm-rows')).toContainText(/two.*2,1/);
  await app.enter(':q');
  await expect(log).toBeVisible();
  await expect(app.panes).toHaveCount(1);
});

test('@ completes a file, and quotes a name with a space', async () => {
  const { app, talk } = scene();
  const { composer } = await talk();
  await composer.pressSequentially('Read @cart');
  await expect(app.page.getByRole('option')).toContainText(['cart.ts', 'cart.test.ts']);
  await inspect(app.page, 'composer-files');
  await app.press('ArrowDown', 'Enter');
  await composer.pressSequentially('@notes');
  await expect(app.page.getByRole('option')).toContainText(['my notes.md']);
  await app.press('Tab');
  await expect(composer).toHaveValue('Read @src/cart.test.ts @"src/my notes.md" ');
  await composer.fill('');
});

test('the model is picked, and the context is metered', async () => {
  const { app, model, talk, lastSent } = scene();
  await expect(app.panes.getByRole('meter', { name: 'Context used' })).toHaveText(/^\d+%$/);
  await app.panes.getByRole('button', { name: /^Model:/ }).click();
  await expect(app.page.getByRole('menuitemradio', { name: /^Haiku/ })).toBeVisible();
  await inspect(app.page, 'composer-models');
  await app.enter('haiku');
  await expect(app.panes.getByRole('button', { name: /^Model: Haiku/ })).toBeVisible();
  const { log, say } = await talk();
  model.on('SMALL', { text: 'Quick enough.' });
  await say('SMALL');
  await expect(log).toContainText('Quick enough.');
  expect(lastSent().body.model).toContain('haiku');
});

test("the person's commands go with the next message, unless their chip is removed", async () => {
  const { app, model, talk, lastSent } = scene();
  const { log, say } = await talk();
  const { shell_id } = await app.owner.post(`panes/${await app.panes.getAttribute('data-pane')}/drawer`);
  const chip = app.panes.getByRole('region', { name: 'Commands that you ran' });
  const run = async (command: string, outcome: string) => {
    await app.shows(shell_id, PROMPT);
    await app.owner.post(`shells/${shell_id}/keys`, { text: `${command}\r` });
    await expect(chip).toContainText(command + outcome);
  };
  await run('echo withheld', 'exit code 0');
  await chip.getByRole('button', { name: 'Do not tell the agent' }).click();
  await expect(chip).toBeHidden();
  await run('ls missing', 'exit code 2');
  await inspect(app.page, 'composer-chip');
  model.on('LOOK', { text: 'It is missing.' });
  await say('LOOK');
  await expect(log).toContainText(/With 1 command that you ran.*It is missing\./);
  await expect(chip).toBeHidden();
  expect(JSON.stringify(lastSent().messages).match(/withheld|ls missing/g)).toEqual(['ls missing']);
});

test('a denial gives its reason to the model', async () => {
  const { app, model, project, talk, lastSent } = scene();
  const { log, say, approval } = await talk();
  model.on('CLEAN', TOOLS.claude.command(`rm -r ${join(project, 'src')}`), { text: 'Leaving it.' });
  await say('CLEAN');
  await expect(approval.getByRole('button', { name: 'Deny', exact: true })).toBeEnabled();
  await approval.getByRole('button', { name: 'Say why not…' }).click();
  await app.page.keyboard.type('That is the source');
  await inspect(app.page, 'approval-reason');
  await app.press('Enter');
  await expect(log).toContainText('Leaving it.');
  expect(lastSent().messages.at(-1)!.text).toContain('That is the source');
});

test("a closed pane's transcript is listed, and is deleted by hand", async () => {
  const { app, dialog, past, openPast } = scene();
  await app.owner.delete(`panes/${await app.panes.getAttribute('data-pane')}`);
  await openPast();
  await expect(past()).toContainText([/CART.*Claude Code/, /Open now.*Codex/]);
  await dialog().getByRole('button', { name: 'Delete Transcript…' }).click();
  await inspect(app.page, 'past-delete');
  await dialog().getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(dialog()).not.toContainText(/Delete|for 30 days/);
  await expect(past()).toHaveCount(2);
});
