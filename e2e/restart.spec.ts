// Five real Claude Codes, against a scripted model, through a kill.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Pause } from '../test/support/models/script';
import { test } from './support/agents';
import { conversationOf } from './support/conversation';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';

test('five agents in five states are found again after kill -9, and no model hears of them until Continue', async ({
  unstarted: app,
  model,
  project,
}) => {
  test.setTimeout(180_000);
  const never = new Pause();
  model
    .on('WORK', { pause: never })
    .on('ASK', { tool: 'Bash', input: { command: 'touch asked' } })
    .on('FINISH', { text: 'It is **finished**.' })
    .on('FAIL', { fail: 400, message: 'No such model' })
    .on('REST', { text: 'Resting' })
    .on('Go on from where it stopped', { text: 'Going on' });
  await app.launch();
  const open = async (prompt: string, view: 'term' | 'agent') =>
    (await app.owner.post('panes', { view, provider: 'claude', cwd: project, prompt, title: prompt }))
      .block_id;
  const [working, asking, done, failed, idle] = [
    await open('WORK', 'term'),
    await open('ASK', 'agent'),
    await open('FINISH', 'agent'),
    await open('FAIL', 'agent'),
    await open('REST', 'agent'),
  ];
  const states = async () =>
    (await app.owner.get('panes')).panes
      .slice(1)
      .map(({ status, interrupted }) => (interrupted ? `${status}, interrupted` : status));
  const inbox = async () =>
    (await app.owner.get('inbox')).events.map(({ approval_id: _id, ...event }) => event);
  const tandem = (...args: string[]) =>
    execFileSync(join(app.dataFolder, 'bin/tandem'), args, { env: app.env, encoding: 'utf8' });
  await expect
    .poll(states, { timeout: 90_000 })
    .toEqual(['working', 'needs_input', 'done', 'failed', 'done']);
  await expect.poll(() => never.reached).toBe(true);
  await app.owner.post(`panes/${idle}/mark`, { as: 'dismissed' });
  expect(tandem('inbox')).toMatch(
    /^\* +now +Needs you +ASK .*\[\w{8}\]\n[^]*Finished +FINISH +It is finished\./,
  );
  const before = await inbox();
  expect(Object.fromEntries(before.map(({ block_id, status }) => [block_id, status]))).toEqual({
    [asking]: 'needs_input',
    [done]: 'done',
    [failed]: 'failed',
    [idle]: 'done',
  });
  // Claude Code writes its conversation down a moment after it has asked the model.
  await expect
    .poll(() => execFileSync('sh', ['-c', 'grep -rl WORK .claude/projects; true'], { cwd: app.home }).length)
    .toBeGreaterThan(0);

  // A request that offers no tools is Claude Code naming its conversation, which may still be on its way.
  const requests = () => model.requests.filter(({ aside }) => !aside).map(({ messages }) => messages.at(-1));
  const asked = requests();
  await app.end('SIGKILL');
  await app.launch();
  expect(await states()).toEqual(['idle, interrupted', 'needs_input, interrupted', 'done', 'failed', 'idle']);
  expect(await inbox()).toEqual(before);
  await expect(app.row(done)).toContainText('It is finished.');
  await expect(app.row(failed)).toContainText('No such model');
  for (const [id, text] of [
    [asking, 'touch asked'],
    [done, 'It is finished.'],
    [failed, 'No such model'],
    [idle, 'Resting'],
  ]) {
    await app.row(id!).locator('.row-main').click();
    await expect(conversationOf(app, id!).log).toContainText(text!);
  }
  await app.shows(working, /WORK[^]*── restored ──/);
  await app.row(working).locator('.row-main').click();
  await app.shows(working, /resumed ──[^]*WORK[^]*for shortcuts|Claude Code[^]*WORK[^]*for shortcuts\s*$/);
  await inspect(app.page, 'restart-resumed');
  expect(requests()).toEqual(asked);

  await app.page.getByRole('button', { name: /^Inbox/ }).click();
  await inspect(app.page, 'restart-inbox');
  await app.page.getByRole('dialog').getByRole('button', { name: 'Continue All' }).click();
  await app.shows(working, 'Going on');
  await expect.poll(async () => (await states()).slice(0, 2)).toEqual(['done', 'done']);
  const heard = model
    .requestsWith('Go on from where it stopped')
    .map(({ messages }) => JSON.stringify(messages));
  expect(['WORK', 'ASK'].map((task) => heard.some((text) => text.includes(task)))).toEqual([true, true]);
});
