// A background server of the real Claude Code's, against a scripted model, through the window.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { conversationOf, openConversation } from './support/conversation';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const SERVER = `require('http').createServer((request, response) => {
  console.log('\\x1b[32mserved\\x1b[0m', request.url);
  response.writeHead(204, { Connection: 'close' }).end();
}).listen(0, '127.0.0.1', function () { console.log('pid', process.pid, 'port', this.address().port, 'ready'); });`;

const scene = story(async ({ app, withModel }) => {
  const { model, project } = await withModel();
  writeFileSync(join(project, 'server.cjs'), SERVER);
  const command = `'${process.execPath}' server.cjs`;
  model.on(
    'SERVE',
    { tool: 'Bash', input: { command, description: 'Dev server', run_in_background: true } },
    { tool: 'Bash', input: { command: 'echo foreground' } },
    { text: 'It is up.' },
  );
  await app.launch();
  const id = await openConversation(app, 'Claude Code', project, 'SERVE');
  const { approval, log } = conversationOf(app, id);
  const tray = app.pane(id).getByRole('list', { name: 'Running jobs' });
  const panel = app.pane(id).getByRole('region', { name: 'Terminal', exact: true });
  const button = app.pane(id).getByRole('button', { name: 'Pane menu' });
  const output = panel.getByRole('region', { name: 'Output' });
  const rows = panel.getByRole('listitem');
  const composer = app.pane(id).getByLabel('Message', { exact: true });
  return { app, id, approval, log, tray, panel, button, output, rows, composer };
});

/** What the server printed about itself. */
let server: { pid: number; port: number };

test('a background command is listed once, when it has been allowed', async () => {
  const { app, approval, log, tray } = scene();
  await expect(approval).toBeVisible();
  await expect(tray).toHaveCount(0);
  await approval
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  await expect(log).toContainText('It is up.');
  await expect(tray.getByRole('listitem')).toHaveText([/^runningDev server.*server\.cjs\d+ (s|min)/]);
  await inspect(app.page, 'job-tray', '.job-tray');
});

test('its row in the tray opens its output', async () => {
  const { tray, button, output } = scene();
  await tray.getByRole('button', { name: /^running/ }).press('Enter');

  await expect(button).toHaveAttribute('data-activity');

  await expect(output).toContainText('ready');
  const [pid, port] = (await output.innerText()).match(/\d+/g)!.map(Number);
  server = { pid: pid!, port: port! };
});

test('it is paused and resumed', async () => {
  const { panel, output, rows } = scene();
  const state = () => /\) (\S)/.exec(readFileSync(`/proc/${server.pid}/stat`, 'utf8'))![1];

  await panel.getByRole('button', { name: 'Pause Dev server' }).click();
  await expect(rows).toHaveText([/^paused/]);
  await expect.poll(state).toBe('T');
  const answer = fetch(`http://127.0.0.1:${server.port}/later`);
  await panel.getByRole('button', { name: 'Resume Dev server' }).click();
  expect((await answer).status).toBe(204);
  await expect(output).toContainText('served /later');
});

test('a job that has failed is listed beside it', async () => {
  const { app, id, panel, rows } = scene();
  await app.owner.post('shell/create', { agent_block_id: id, cmd: 'echo "2 tests failed"; exit 1' });
  await expect(rows).toHaveText([/^running/, /^exit 1/]);
  await inspect(app.page, 'jobs', '.pane:not([hidden])');
  await expect(panel.getByRole('tab', { name: 'Background' })).toHaveAttribute('data-activity');
});

test('stopping it frees its port, and empties the tray', async () => {
  const { log, tray, panel, button, rows, composer } = scene();
  await tray.getByRole('button', { name: 'Stop Dev server' }).press('Enter');
  await expect(rows).toHaveText([/^stopped/, /^exit 1/]);
  await expect(panel.getByRole('status')).toHaveText('This job has ended.');
  await expect(log).toContainText('Stopped: Dev server');
  const successor = createServer().listen(server.port, '127.0.0.1');
  await once(successor, 'listening');
  successor.close();

  await expect(tray).toHaveCount(0);
  await expect(composer).toBeFocused();
  await expect(button).not.toHaveAttribute('data-activity');
});

test('ended jobs keep their output until they are cleared', async () => {
  const { app, panel, output, rows, composer } = scene();
  await app.choose('Terminal Panel');
  await expect(panel).toHaveCount(0);
  await app.command('Show or Hide Terminal Panel');
  await rows.getByRole('button', { name: /^exit 1/ }).click();
  await expect(output).toHaveText('2 tests failed');
  await panel.getByRole('button', { name: 'Clear ended' }).press('Enter');
  await expect(panel).toContainText('No jobs.');
  await expect(composer).toBeFocused();
});
