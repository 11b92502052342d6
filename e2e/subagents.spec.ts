// The real Claude Code's subagents and child conversations, against a scripted model, through the window.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Pause } from '../test/support/models/script';
import { conversationOf, openConversation } from './support/conversation';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const agent = (description: string, prompt: string) => ({ tool: 'Agent', input: { description, prompt } });
const bash = (command: string) => ({ tool: 'Bash', input: { command } });

test.describe("Claude Code's own subagents", () => {
  const scene = story(async ({ app, withModel }) => {
    const { model, project } = await withModel();
    const [reading, asking] = [new Pause(), new Pause()];
    model
      .on(
        'SURVEY',
        { text: 'Counting first.' },
        bash('echo 42 modules'),
        { pause: reading },
        { text: 'All are **tested**.' },
      )
      .on('DOOMED', { fail: 400, message: 'The request was too odd.' })
      .on('TIDY', { pause: asking }, bash('touch never'))
      .on(
        'SPLIT',
        agent('Survey the modules', 'SURVEY every module'),
        agent('Check the licences', 'DOOMED'),
        agent('Tidy the imports', 'TIDY them'),
        { text: 'Handed out.' },
      );
    await app.launch();
    const id = await openConversation(app, 'Claude Code', project);
    const { approval, log, say, status } = conversationOf(app, id);
    const button = app.pane(id).getByRole('button', { name: 'Pane menu' });
    const panel = app.pane(id).getByRole('region', { name: 'Subagents' });
    const rows = panel.getByRole('list', { name: 'Subagents' }).getByRole('listitem');
    const steps = panel.getByRole('log');
    return { app, reading, asking, approval, log, say, status, button, panel, rows, steps };
  });

  test('the Subagents panel is offered once there are some', async () => {
    const { app, log, say, button } = scene();
    expect(await app.panelsOffered()).not.toContain('Subagents');
    await say('SPLIT');
    await expect(log).toContainText('Handed out.');
    await expect(button).toHaveAttribute('data-activity');
  });

  test("a subagent's steps show in the panel, and not in the conversation", async () => {
    const { app, reading, log, panel, rows, steps } = scene();
    await log.getByRole('button', { name: 'Show its steps: Survey the modules' }).click();
    await expect(steps).toContainText(/SURVEY every module.*Counting first\..*42 modules.*Exit 0/);
    await expect(steps.getByRole('button', { name: 'Show in Terminal' })).toHaveCount(0);
    await expect(panel).toContainText('take no messages');
    await expect(panel.getByRole('textbox')).toHaveCount(0);
    reading.release();
    await expect(steps.locator('strong')).toHaveText('tested');
    await expect(rows).toHaveText([/^finishedSurvey/, /^failedCheck/, /^workingTidy/]);
    await expect(log).not.toContainText('Counting first.');
    await inspect(app.page, 'subagents', '[data-panel=subagents]');
  });

  test('one that failed says why', async () => {
    const { app, panel, rows } = scene();
    await rows.nth(1).getByRole('button').press('Enter');
    await expect(panel.getByRole('alert')).toContainText('The request was too odd.');
    await inspect(app.page, 'subagent-failed', '[data-panel=subagents]');
  });

  test('one is stopped while it asks', async () => {
    const { app, asking, approval, status, button, panel, rows, steps } = scene();
    asking.release();
    await expect(approval).toContainText('Subagent “Tidy the imports” wants to run a command');
    await panel.getByRole('button', { name: 'Stop Tidy the imports' }).click();
    await expect(rows.nth(2)).toHaveText(/^stopped/);
    await expect(approval).toHaveCount(0);
    await app.page.keyboard.press('Enter');
    await expect(steps.locator('[data-status=interrupted]')).toContainText('touch never');
    await expect(button).not.toHaveAttribute('data-activity');
    await status('done');
  });
});

test.describe('a child conversation', () => {
  const scene = story(async ({ app, withModel }) => {
    const { model, project } = await withModel();
    const [reading, dawdling] = [new Pause(), new Pause()];
    const tool = (name: string, input: object) => ({ server: 'tandem', tool: name, input });
    model
      .on(
        'SURVEY',
        { text: 'Counting first.' },
        bash('touch counted'),
        { pause: reading },
        { text: 'There are 42.' },
      )
      .on('ALSO', { text: 'And 7 are untested.' })
      .on('DAWDLE', tool('delegate', { label: 'Go deeper', prompt: 'Anything' }), { pause: dawdling })
      .on(
        'SPLIT',
        tool('delegate', { label: 'Tidy the imports', prompt: 'DAWDLE over them', timeout_ms: 0 }),
        tool('delegate', { label: 'Survey the modules', prompt: 'SURVEY every module', timeout_ms: 0 }),
        { text: 'Handed out.' },
      )
      .on('COLLECT', tool('wait_for_subagent', { subagent: '2' }), (result) => ({
        text: `I heard: ${result}`,
      }));
    mkdirSync(join(project, '.claude'));
    const allow = ['mcp__tandem__delegate', 'mcp__tandem__wait_for_subagent'];
    writeFileSync(join(project, '.claude/settings.json'), JSON.stringify({ permissions: { allow } }));
    await app.launch();
    await app.owner.patch('extensions/subagents', { enabled: true });
    const id = await openConversation(app, 'Claude Code', project);
    const { approval, log, say, status } = conversationOf(app, id);
    const panel = app.pane(id).getByRole('region', { name: 'Subagents' });
    const rows = panel.getByRole('list', { name: 'Subagents' }).getByRole('listitem');
    const steps = panel.getByRole('log');
    const box = panel.getByRole('textbox');
    await say('SPLIT');
    await expect(log).toContainText('Handed out.');
    return { app, model, reading, approval, log, say, status, panel, rows, steps, box };
  });

  test('cannot start another', async () => {
    const { log, steps } = scene();
    await log.getByRole('button', { name: 'Show its steps: Tidy the imports' }).click();
    await steps.getByRole('button', { name: /delegate.*Failed/ }).click();
    await expect(steps).toContainText('cannot start another');
  });

  test("asks for approval in its parent's pane", async () => {
    const { app, reading, approval, log, steps, box } = scene();
    await box.fill('Half a thought');
    await log.getByRole('button', { name: 'Show its steps: Survey the modules' }).click();
    await expect(approval).toContainText('Subagent “Survey the modules” wants to run a command');
    await expect(steps).toContainText(/touch counted.*Waiting$/);
    await inspect(app.page, 'child-asking', '[data-panel=subagents]');
    await approval.getByRole('button', { name: 'Allow', exact: true }).click();
    await expect.poll(() => reading.reached).toBe(true);
  });

  test('takes a message from the window', async () => {
    const { app, model, reading, rows, steps, box } = scene();
    await box.fill('ALSO count the untested ones');
    await box.press('Enter');
    await expect(box).toHaveValue('');
    await expect(steps).toContainText('ALSO count the untested ones');
    await inspect(app.page, 'child-messaged', '[data-panel=subagents]');
    reading.release();
    await expect(rows).toHaveText([/^workingTidy/, /^finishedSurvey/]);
    expect(model.requestsWith('ALSO count the untested ones')[0]!.messages).toContainEqual({
      role: 'assistant',
      text: 'There are 42.',
    });
  });

  test('returns its answer to the parent', async () => {
    const { log, say, status } = scene();
    await say('COLLECT');
    await expect(log).toContainText(/I heard: Subagent 2 finished.*There are 42.*And 7 are untested/s);
    await status('done');
  });

  test('stops when its extension is turned off, and the unsent draft stays', async () => {
    const { app, panel, rows, box } = scene();
    await rows.first().getByRole('button').first().click();
    await app.owner.patch('extensions/subagents', { enabled: false });
    await expect(rows.first()).toHaveText(/^stopped/);
    await expect(panel).toContainText('was not sent');
    await expect(box).toHaveValue('Half a thought');
    await inspect(app.page, 'child-stopped', '[data-panel=subagents]');
  });
});
