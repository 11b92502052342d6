import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { until } from '../src/main/testing/wait';
import { type App, ELECTRON, PROMPT, ROOT } from './support/app';
import { expect, test } from './support/fixtures';

const BIN = join(ROOT, 'bin/tandem.js');

function headless({ env: { DISPLAY: _display, ...env } }: App) {
  return { ...env, ELECTRON_OVERRIDE_DIST_PATH: dirname(ELECTRON) };
}

function tandem(app: App, ...args: string[]) {
  return promisify(execFile)(process.execPath, [BIN, ...args], { env: headless(app) });
}

test('with no display, tandem says so and serves; it pairs from a terminal, and SIGTERM stops it in good order', async ({
  unstarted: app,
}) => {
  await expect(tandem(app, 'pair')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not running'),
  });

  const child = spawn(process.execPath, [BIN], { env: headless(app) });
  let said = '';
  child.stdout.on('data', (chunk) => (said += chunk));
  await until(
    () => said,
    (text) => text.includes('is serving'),
  );
  expect(said).toContain('There is no display');
  app.connect();
  const { block_id } = await app.owner.post('panes', { view: 'term' });
  await app.shows(block_id, PROMPT);

  await expect(tandem(app, 'serve')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already running'),
  });

  const { stdout } = await tandem(app, 'pair');
  expect(stdout).toContain('█▀▀▀▀▀█');
  const code = /https:\/\/127\.0\.0\.1:\d+\/phone#code=(\w{10})/.exec(stdout)![1];
  expect(
    await app.owner.as(undefined).post('/agentmux/viewer/pair', { code, device_name: 'A phone' }),
  ).toHaveProperty('token');

  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(existsSync(join(app.dataFolder, 'instance.json'))).toBe(false);
});

test("the README's curl example works when pasted into a pane", async ({ app }) => {
  const pane = await app.focusedShell();
  const example = /```sh\n([^`]*curl[^`]*)```/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))![1]!;
  await app.owner.post(`shells/${pane}/keys`, { text: `\x1b[200~${example}\x1b[201~\r` });
  await app.shows(pane, '{"state":"done"');
  await app.shortcut('J');
  const shared = await app.focusedShell(pane);
  await app.shows(shared, /^hello from an agent$/m);
});

test("the API page's example opens a pane that runs", async ({ app }) => {
  const script = /```sh\n(eval [^]*?)\n```/.exec(readFileSync(join(ROOT, 'docs/api.md'), 'utf8'))![1]!;
  const { stdout } = await promisify(execFile)('bash', ['-c', script], { env: app.env });
  await app.shows(JSON.parse(stdout).block_id, /load av/i);
});
