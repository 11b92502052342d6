// An agent pane from a phone: the real Claude Code, against a scripted model, under `tandem serve`.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from '@playwright/test';
import type { Grant } from '../src/shared/api/devices';
import { look, screenshot } from '../test/support/attachments/images';
import { Pause } from '../test/support/models/script';
import { serve, test } from './support/agents';
import type { App } from './support/app';
import { openPhone, pairPhone } from './support/browser';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';
import { phoneNetwork } from './support/phone-network';
import { startPuppet } from './support/puppet';
import { story } from './support/story';

/** The Enter that ends an input method's composition, as Safari reports it. */
const COMMITTING = { key: 'Enter', keyCode: 229 };

/** Opens an agent pane, and follows a notification's link to it on a phone that may type. */
async function visit(app: App, chromium: Browser, fields: object) {
  const { block_id: id } = await app.owner.post('panes', { view: 'agent', ...fields });
  const phone = await openPhone(chromium);
  const network = await phoneNetwork(phone);
  phone.on('pageerror', (error) => app.pageErrors.push(error.message));
  const { url, origin } = await app.owner.post('pairing', { grant: 'type' });
  await pairPhone(phone, url);
  await phone.goto(`${origin}/phone#pane=${id}`);
  const box = phone.getByRole('textbox', { name: 'Message', exact: true });
  const button = (name: string) => phone.getByRole('button', { name, exact: true });
  return {
    id,
    phone,
    network,
    box,
    button,
    log: phone.getByRole('log', { name: 'Conversation' }),
    approval: phone.getByRole('region', { name: 'Approval' }),
    say: async (text: string) => {
      await box.fill(text);
      await button('Send').tap();
      await expect(box).toHaveValue('');
    },
    grant: async (grant: Grant) => {
      const { devices } = await app.owner.get('devices');
      await app.owner.patch(`devices/${devices[0]!.device_id}`, { grant });
    },
  };
}

test('a phone approves a tool call and answers a question, unless it may only watch', async ({
  unstarted: app,
  model,
  project,
  chromium,
}) => {
  const options = ['Staging', 'Production'].map((label) => ({ label, description: `The ${label} database` }));
  const question = { question: 'Where should it run?', header: 'Target', options, multiSelect: false };
  model.on(
    'MIGRATE',
    { text: 'I will run the **migration** first.' },
    { tool: 'Bash', input: { command: 'touch migrated && echo 3 tables changed' } },
    { tool: 'AskUserQuestion', input: { questions: [question] } },
    (result) => ({ text: `Heard: ${result}` }),
  );
  await serve(app);
  const { phone, box, button, log, approval, say, grant } = await visit(app, chromium, {
    provider: 'claude',
    cwd: project,
  });
  await expect(log).toContainText('Ask a question');

  await say('MIGRATE the database');
  await expect(approval).toContainText('touch migrated');
  await expect(log.locator('strong')).toHaveText('migration');
  await inspect(phone, 'phone-approval');
  await grant('view');
  await expect(phone.getByText('This device can only watch')).toBeVisible();
  await expect(phone.getByRole('main').getByRole('button')).toHaveText(['']);
  await expect(box).toHaveCount(0);
  await grant('type');
  expect(existsSync(join(project, 'migrated'))).toBe(false);
  await button('Allow').tap();
  await expect(log.locator('[data-status=done]')).toContainText('3 tables changed');
  expect(existsSync(join(project, 'migrated'))).toBe(true);

  await approval.getByLabel('Your own answer').fill('検証');
  await expect(button('Answer')).toBeEnabled();
  await approval.getByLabel('Your own answer').dispatchEvent('keydown', COMMITTING);
  await approval.getByLabel('Your own answer').fill('検証環境');
  await button('Answer').tap();
  await expect(log).toContainText(/Heard: .*検証環境/);
});

test.describe('a phone that sends messages', () => {
  const scene = story(async ({ app, withModel, withChromium }) => {
    const { model, project } = await withModel();
    const chromium = await withChromium();

    model
      .on('LOOK', { text: 'The button is misaligned.' })
      .on('DAWDLE', { text: 'Thinking it over.' }, { pause: new Pause() });
    await serve(app);
    const { id, phone, network, box, button, log, say } = await visit(app, chromium, {
      provider: 'claude',
      cwd: project,
    });
    return { app, model, id, phone, network, box, button, log, say };
  });

  test('sends a photo once although it tries twice', async () => {
    const { model, phone, network, box, button, log } = scene();
    const choosing = phone.waitForEvent('filechooser');
    await button('Attach photos').tap();
    await (await choosing).setFiles({ name: 'bug.png', mimeType: 'image/png', buffer: screenshot(640, 400) });
    await box.fill('LOOK at');
    await box.dispatchEvent('keydown', { ...COMMITTING, ctrlKey: true });
    await box.press('Enter');
    await box.pressSequentially('this');
    network.lose('answer', 'conversation.send', { staysDown: true });
    await button('Send').tap();
    await expect(phone.getByText('Tandem did not answer')).toBeVisible();
    network.mend();
    await expect(log).toContainText('misaligned');
    await inspect(phone, 'phone-unsent');
    await phone.reload();
    await expect(box).toHaveValue('LOOK at\nthis');
    await button('Send').tap();
    await expect(box).toHaveValue('');
    await expect(phone.getByRole('list', { name: 'Attachments' })).toHaveCount(1);
    const blocks = model.requestsWith('LOOK')[0]!.body.messages.flatMap(({ content }: any) => content);
    const images = blocks.filter(({ type }: any) => type === 'image');
    expect(images.map(({ source }: any) => look(Buffer.from(source.data, 'base64')))).toMatchObject([
      { width: 640, height: 400 },
    ]);
  });

  test('previews the photo that it sent', async () => {
    const { phone, button, log } = scene();
    await log.getByRole('button', { name: /bug\.png/ }).tap();
    await expect(phone.getByRole('dialog').getByRole('img', { name: 'bug.png' })).toHaveJSProperty(
      'naturalWidth',
      640,
    );
    await button('Close').tap();
  });

  test('takes queued messages back', async () => {
    const { phone, box, button, log, say } = scene();
    await say('DAWDLE');
    await expect(log).toContainText('Thinking it over.');
    await say('A slip');
    await expect(box).toHaveValue('');
    await say('Never mind');
    await expect(button('Withdraw')).toHaveCount(2);
    await expect(box).toHaveValue('');
    await button('Withdraw').first().tap();
    await expect(box).toHaveValue('A slip');
    await expect(phone.locator('.queue')).toContainText('waiting for the withdrawn message');
    await box.fill('');
    await expect(phone.locator('.queue')).toContainText('for when this turn ends');
    await button('Withdraw').tap();
    await expect(box).toHaveValue('Never mind');
  });

  test('interrupts a turn', async () => {
    const { button, log } = scene();
    await button('Interrupt').tap();
    await expect(log).toContainText('Interrupted');
    await expect(button('Interrupt')).toHaveCount(0);
  });

  test('is named on the messages that were sent, and no others were', async () => {
    const { app, id } = scene();
    const { entries } = await app.owner.get(`panes/${id}/transcript?kind=user`);
    expect(entries.map(({ text }) => text)).toEqual(['LOOK at\nthis', 'DAWDLE']);
    const { devices } = await app.owner.get('devices');
    expect(entries.map(({ device_name }) => device_name)).toEqual([devices[0]!.name, devices[0]!.name]);
  });
});

test.describe('a phone with jobs and subagents', () => {
  const scene = story(async ({ app, withModel, withChromium }) => {
    const { model, project } = await withModel();
    const chromium = await withChromium();

    const delegate = { label: 'Survey the modules', prompt: 'SURVEY them', timeout_ms: 0 };
    model
      .on('SURVEY', { text: 'Counting first.' }, { pause: new Pause() })
      .on('SPLIT', { server: 'tandem', tool: 'delegate', input: delegate }, { text: 'Handed out.' });
    mkdirSync(join(project, '.claude'));
    writeFileSync(
      join(project, '.claude/settings.json'),
      JSON.stringify({ permissions: { allow: ['mcp__tandem__delegate'] } }),
    );
    await serve(app);
    await app.owner.patch('extensions/subagents', { enabled: true });
    const { id, phone, network, button, say, grant } = await visit(app, chromium, {
      provider: 'claude',
      cwd: project,
    });
    const agent = app.owner.as((await app.owner.post(`panes/${id}/token`)).token);
    await agent.post('shell/create', { cmd: 'echo listening; sleep 600', title: 'Dev server' });
    const steps = phone.getByRole('log');
    const box = phone.getByRole('textbox');
    return { app, id, phone, network, button, say, grant, steps, box };
  });

  test("follows a subagent's steps", async () => {
    const { button, say, steps } = scene();
    await say('SPLIT');
    await button('Show its steps: Survey the modules').tap();

    await expect(steps).toContainText('Counting first.');
  });

  test('sends a subagent a message again after losing the answer', async () => {
    const { phone, network, button, steps, box } = scene();
    await box.fill('Skip the vendored ones');
    network.lose('answer', 'subagents.input', { staysDown: true });
    await button('Send').tap();
    await expect(button('Send again')).toBeVisible();
    network.mend();
    await button('Send again').tap();
    await expect(box).toHaveValue('');
    await expect(steps).toContainText('Skip the vendored ones');
    await inspect(phone, 'phone-subagent');
  });

  test('has no controls while it may only watch', async () => {
    const { phone, grant, box } = scene();
    await grant('view');
    await expect(box).toHaveCount(0);
    await expect(phone.getByRole('button', { name: /^(Stop|Pause)/ })).toHaveCount(0);
  });

  test('stops the subagent, which was told the message once', async () => {
    const { app, id, phone, button, grant } = scene();
    await grant('type');
    await button('Stop Survey the modules').tap();
    await expect(phone.getByRole('list', { name: 'Subagents' })).toHaveText(/^stopped/);
    const { subagents } = await app.owner.get(`/api/sessions/${id}/subagents`);
    const told = await app.owner.get(`/api/sessions/${id}/subagents/${subagents[0]!.id}/steps?kind=user`);
    expect(told.entries.map(({ text }) => text)).toEqual(['SURVEY them', 'Skip the vendored ones']);
  });

  test('tails, pauses, resumes and stops a job', async () => {
    const { phone, button } = scene();
    const jobs = phone.getByRole('list', { name: 'Jobs' });
    await jobs.getByText('Dev server').tap();
    await expect(phone.getByRole('region', { name: 'Output' })).toHaveText('listening');
    await button('Pause Dev server').tap();
    await expect(jobs).toHaveText(/^paused/);
    await button('Resume Dev server').tap();
    await expect(jobs).toHaveText(/^running/);
    await button('Stop Dev server').tap();
    await expect(jobs).toHaveText(/^stopped/);
  });
});

test('a phone reads back to the start of a long conversation, and stays there through a reconnection', async ({
  unstarted: app,
  chromium,
}) => {
  const puppet = await startPuppet();
  await serve(app);
  await app.owner.patch('settings', { set: { 'agents.acp': { Puppet: puppet.command } } });
  const { phone, log, button } = await visit(app, chromium, { provider: 'Puppet', prompt: 'The very start' });
  const turn = await puppet.turn();
  for (let count = 1; count <= 150; count++)
    turn.update({
      sessionUpdate: 'tool_call',
      toolCallId: `${count}`,
      title: `Read file ${count}`,
      status: 'completed',
    });
  await expect(log).toContainText('Read file 150');
  await phone.reload();
  await expect(log.getByText('Read file 150')).toBeInViewport();
  await expect(log).not.toContainText('The very start');
  await expect
    .poll(() => log.evaluate((element) => (element.scrollTo(0, 0), element.textContent)))
    .toContain('The very start');
  await log.evaluate((element) => element.scrollTo(0, 0));

  await phone.context().setOffline(true);
  await expect(phone.getByLabel('Connection')).toHaveText('Reconnecting…');
  turn.say('The very end');
  turn.end();
  await phone.context().setOffline(false);
  await expect(button('Interrupt')).toHaveCount(0);
  await expect(log.getByText('The very start')).toBeInViewport();
  await button('Jump to latest').tap();
  await expect(log.getByText('The very end')).toBeInViewport();
  puppet.close();
});
