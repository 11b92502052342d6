// `tandem connect` and its dialog, with the real agent CLIs as the judges of what was written.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { serve } from './support/agents';
import { type App, ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';

const AGENTS = process.env.TANDEM_TEST_AGENTS!;

/** Listing servers asks no model. These stop the CLIs from asking anyone else. */
const OFFLINE = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
  GEMINI_CLI_NO_RELAUNCH: 'true',
  GEMINI_CLI_TRUST_WORKSPACE: 'true',
  COPILOT_OFFLINE: 'true',
  COPILOT_PKG_CACHE_HOME: join(AGENTS, '../unpacked'),
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
};
const MISSING = 'not installed';
const GEMINI_SETTINGS = `{
  // Keep quiet.
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false },
  "privacy": { "usageStatisticsEnabled": false },
  "telemetry": { "enabled": false }
}`;

function write(file: string, text: string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Outside Tandem, with no terminal. */
async function run(app: App, env: object, file: string, ...args: string[]) {
  const child = spawn(file, args, {
    env: { ...app.env, ...env },
    cwd: app.home,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const [code] = await once(child, 'close');
  return { code, output };
}

test('each real CLI finds the server that the command added, wherever its config is', async ({
  unstarted: app,
}) => {
  const env = {
    ...OFFLINE,
    PATH: `${AGENTS}:${app.env.PATH}`,
    CLAUDE_CONFIG_DIR: join(app.home, 'for claude'),
    CODEX_HOME: join(app.home, 'for codex'),
    GEMINI_CLI_HOME: join(app.home, 'for gemini'),
    COPILOT_HOME: join(app.home, 'for copilot'),
    XDG_CONFIG_HOME: join(app.home, 'for opencode'),
  };
  const trusted = { projects: { [app.home]: { hasTrustDialogAccepted: true } } };
  write(join(env.CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify(trusted));
  write(join(env.GEMINI_CLI_HOME, '.gemini/settings.json'), GEMINI_SETTINGS);
  const connect = (...args: string[]) =>
    run(app, env, process.execPath, join(ROOT, 'bin/tandem.js'), 'connect', ...args);
  const listed = async (agent: string) => (await run(app, env, join(AGENTS, agent), 'mcp', 'list')).output;

  expect(await connect('codex')).toEqual({ code: 1, output: expect.stringContaining('Add --yes') });
  expect(existsSync(env.CODEX_HOME)).toBe(false);
  write(join(env.CODEX_HOME, 'config.toml'), '[analytics]\nenabled = false\n');
  expect(await connect('codex', '--yes')).toEqual({
    code: 0,
    output: expect.stringMatching(/Codex is connected.*Tandem is not running/s),
  });

  await serve(app);
  const all = ['claude', 'codex', 'gemini', 'copilot', 'opencode'];
  for (const answer of await Promise.all(all.map((it) => connect(it, '--yes'))))
    expect(answer).toEqual({ code: 0, output: expect.stringContaining('Round trip passed') });
  const [claude, codex, gemini, copilot, opencode] = await Promise.all(all.map(listed));
  expect(claude).toMatch(/tandem: .*bin\/tandem mcp - . Connected/);
  expect(codex).toMatch(/tandem +.+bin\/tandem +mcp .*TANDEM_TOKEN.* enabled/);
  expect(gemini).toMatch(/tandem: .*bin\/tandem mcp \(stdio\) - Connected/);
  expect(copilot).toMatch(/tandem \(local\)/);
  expect(opencode).toMatch(/tandem .*connected/);
  expect((await app.owner.get('panes')).panes).toEqual([]);
});

test('the command asks in a pane, and the dialog connects, checks and disconnects', async ({
  unstarted: app,
}) => {
  mkdirSync(join(app.home, 'bin'));
  for (const agent of ['claude', 'gemini']) symlinkSync(join(AGENTS, agent), join(app.home, 'bin', agent));
  app.env.PATH = `${join(app.home, 'bin')}:/usr/bin:/bin`;
  const settings = join(app.home, '.gemini/settings.json');
  write(settings, GEMINI_SETTINGS);
  await app.launch({ welcome: true });
  await app.resizeWindow(800, 600);
  const shell = await app.focusedShell();
  await app.enter('tandem connect claude');
  await app.shows(shell, '[y/N]');
  await app.enter('y');
  await app.shows(shell, /Round\s*trip\s*passed.*\n\$$/s);
  expect((await app.owner.get('panes')).panes[0].shell_id ?? null).toBeNull();

  const welcome = app.page.getByLabel('Introduction');
  expect(await welcome.evaluate((panel) => panel.scrollHeight - panel.clientHeight)).toBe(0);
  await welcome.getByRole('button', { name: 'Connect' }).click();
  const dialog = app.page.getByRole('dialog', { name: 'Connect an agent' });
  await expect(dialog.locator('.status')).toHaveText([
    'connected',
    MISSING,
    'not connected',
    MISSING,
    MISSING,
  ]);
  await dialog.getByRole('button', { name: 'Connect Gemini CLI' }).click();
  await expect(dialog.getByRole('figure')).toContainText('"TANDEM_TOKEN": "${TANDEM_TOKEN}"');
  await inspect(app.page, 'connect');
  expect(readFileSync(settings, 'utf8')).toBe(GEMINI_SETTINGS);
  await app.page.keyboard.press('Enter');
  await expect(dialog.getByRole('status')).toContainText('Round trip passed');
  await expect(dialog.getByRole('button', { name: 'Check Gemini CLI' })).toBeFocused();
  await expect(app.rows).toHaveCount(1);

  await dialog.getByRole('button', { name: 'Disconnect Claude Code' }).click();
  await dialog.getByRole('button', { name: 'Make this change' }).click();
  await expect(dialog.locator('.status')).toHaveText([
    'not connected',
    MISSING,
    'connected',
    MISSING,
    MISSING,
  ]);
  expect(JSON.parse(readFileSync(join(app.home, '.claude.json'), 'utf8'))).toEqual({ mcpServers: {} });
});
