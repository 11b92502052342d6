import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { codexEntries, codexFile, lines, writeRecord } from '../test/support/agents/records';
import { write } from '../test/support/repository/repository';
import { until } from '../test/support/wait';
import { serve } from './support/agents';
import { type App, ELECTRON, PROMPT, ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';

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
  await expect.poll(() => said).toMatch(/There is no display[^]*is serving/);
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

test('outside Tandem, the commands open, use and close panes by title or id', async ({ unstarted: app }) => {
  await serve(app);
  const out = async (...args: string[]) => (await tandem(app, ...args)).stdout;
  const fails = (args: string[], code: number, stderr = '') =>
    expect(tandem(app, ...args)).rejects.toMatchObject({ code, stderr: expect.stringContaining(stderr) });

  const id = (await out('open', '-t', 'my api', '-C', '/usr')).trim();
  expect(await out('ls')).toBe(
    `ID        TITLE   STATUS  DIRECTORY\n${id.slice(0, 8)}  my api  idle    /usr\n`,
  );
  await expect(tandem(app, 'run', '-p', 'my api', 'pwd; (exit 3)')).rejects.toMatchObject({
    code: 3,
    stdout: '/usr\n',
  });
  await fails(
    ['run', '-p', 'my api', 'read -p "Name? " name; echo "Hi $name"; sleep 600'],
    125,
    'waiting for input',
  );
  await out('send', '-p', id.slice(0, 8), 'Ada');
  expect(JSON.parse(await out('wait', id, '--pattern', 'Hi A', '--json'))).toMatchObject({
    state: 'matched',
  });
  await fails(['wait', id, '--timeout', '0.1'], 124, 'goes on');
  expect(await out('read', 'MY API', '-n', '1')).toBe('Hi Ada\n');
  await fails(['run', '-p', 'web', 'true'], 125, 'No pane is called "web"');
  await fails(['run', '-p', 'my api', 'rm', 'a b'], 125, 'would lose its quoting');
  const empty = tandem(app, 'send', '-p', 'my api');
  empty.child.stdin!.end();
  await expect(empty).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('Give the text') });

  await out('open', '-t', 'job', '--', 'true');
  await out('wait', 'job');
  await fails(['run', '-p', 'job', 'true'], 125, 'did not run');

  // With no pane named, it works in one of its own, where Ctrl+C reaches the command.
  const running = tandem(app, 'run', 'echo star""ted; sleep 600');
  const { shell_id } = await until(
    async () => (await app.owner.get('panes')).panes[2],
    (pane) => pane?.shell_id,
  );
  await app.shows(shell_id, 'started');
  running.child.kill('SIGINT');
  await expect(running).rejects.toMatchObject({ code: 130 });
  await fails(['run', 'exit 5'], 5);

  await fails(['close', 'my api', 'web'], 1, 'No pane is called');
  await out('close', 'my api', 'job', 'tandem run');
  expect(JSON.parse(await out('ls', '--json'))).toEqual({ panes: [] });
});

test('inside a pane, the commands have only its token, and `tandem approvals` answers from outside', async ({
  unstarted: app,
}) => {
  await serve(app);
  const { block_id: pane } = await app.owner.post('panes', { view: 'term', title: 'inside', cols: 200 });
  await app.shows(pane, PROMPT);
  const enter = (text: string) => app.owner.post(`shells/${pane}/keys`, { text: `${text}\r` });
  await enter(
    `tandem run 'echo "in the" drawer; (exit 4)'; echo "code $?"; tandem approvals; tandem ls; tandem close inside`,
  );
  await app.shows(pane, /in the drawer\ncode 4\nOnly the person may .*\nWaiting for the person/);

  const [, id] = /^(\w+)  inside: Let “inside” work with/.exec((await tandem(app, 'approvals')).stdout)!;
  await tandem(app, 'approvals', 'allow', id!, '--always');
  await app.shows(pane, /\*  inside .*\nAn agent may write to and close only the panes that it opened/);
  await expect(tandem(app, 'approvals', 'deny', id!)).rejects.toMatchObject({
    stderr: expect.stringContaining('already been answered'),
  });
});

test('a conversation is opened, waited for, written to and read by the same commands', async ({
  unstarted: app,
}) => {
  app.writeSettings({
    'agents.acp': { echo: ['node', join(ROOT, 'test/support/agents/unruly-agent.js')] },
  });
  await serve(app);
  const out = async (...args: string[]) => (await tandem(app, ...args)).stdout;
  await out('open', '-c', '-a', 'echo', '-t', 'talk', '--prompt', 'one');
  await out('send', '-p', 'talk', 'two');
  expect(await out('wait', 'talk')).toBe('done\n');
  expect(await out('read', 'talk')).toBe(
    'user: one\nassistant: Heard one\nuser: two\nassistant: Heard two\n',
  );
  expect(await out('read', 'talk', '--since', '3')).toBe('assistant: Heard two\n');
});

test('a script searches, follows, pipes and renames in one workspace, by any name that is printed', async ({
  unstarted: app,
}) => {
  await serve(app);
  const out = async (...args: string[]) => (await tandem(app, ...args)).stdout;
  const piping = (input: string, ...args: string[]) => {
    const running = tandem(app, ...args);
    running.child.stdin!.end(input);
    return running;
  };
  await app.owner.post('workspaces', { folder: app.home, name: 'My shop' });
  await app.owner.post('panes', { view: 'term', title: 'dev  server' });
  const id = (await out('open', '-W', 'my shop', '-t', 'dev  server')).trim();
  expect(await out('ls')).toMatch(/WORKSPACE\n.*\n.*dev server .* My shop\n$/);
  await app.shows(id, PROMPT);
  const following = tandem(app, 'read', '-f', 'dev server', '-W', 'My shop');
  expect((await piping('echo o""ne\r\necho t""wo\r\n', 'run', '-p', `${id.slice(0, 8)}*`)).stdout).toBe(
    'one\ntwo\n',
  );
  await expect(piping('', 'send', '-p', id)).rejects.toThrow('Give the text');
  await out('rename', '-p', '"dev  server"', '-W', 'My shop', 'my api');
  expect(await out('search', 'TWO')).toMatch(
    /^\w{8} "my api" · \$ echo o""ne echo t""wo · by agent\n {4}two\n$/,
  );
  await expect(out('search', '-E', '^three')).rejects.toMatchObject({
    code: 1,
    stderr: 'Nothing matches.\n',
  });

  write(app.home, 'bin/tandem', `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`);
  chmodSync(join(app.home, 'bin/tandem'), 0o755);
  const setUps = {
    bash: ['bash --norc', 'eval "$(tandem completions bash)"'],
    zsh: ['zsh -f', 'autoload compinit; compinit -u -D; eval "$(tandem completions zsh)"'],
    fish: ['fish --no-config', 'tandem completions fish | source'],
  };
  const complete = async ([shell, setUp]: string[]) => {
    const command = [
      'env',
      '-u',
      'TANDEM_TOKEN',
      `PATH=${app.home}/bin:${app.env.PATH}`,
      `TANDEM_HOME=${app.dataFolder}`,
      ...shell!.split(' '),
    ];
    const { block_id } = await app.owner.post('panes', { view: 'term', command, cols: 200 });
    await app.owner.post(`shells/${block_id}/keys`, { text: `${setUp}; echo lo""aded\r` });
    await app.shows(block_id, /loaded\n./);
    await app.owner.post(`shells/${block_id}/keys`, { text: 'tandem foc\t--pa\tmy\t' });
    await app.shows(block_id, /tandem focus --pane my\\ api$/);
  };
  await Promise.all(Object.values(setUps).map(complete));

  await piping('printf "pa"; sleep 0.3; echo rt; exit 3\n', 'send', '-p', 'my api');
  expect((await following).stdout).toMatch(/\none\ntwo\n[^]*\npart\n/);
});

test('a past conversation is listed and resumed with options, and the doctor names the rule of its status', async ({
  unstarted: app,
}) => {
  // A stand-in for Codex, which shows its arguments and then one of its questions.
  const asks = `echo "$@"; echo 'Would you like to run the following command?'; echo 'Press enter to confirm or esc to cancel'`;
  write(app.home, 'bin/codex', `#!/bin/sh\n${asks}\nexec sleep 600\n`);
  chmodSync(join(app.home, 'bin/codex'), 0o755);
  appendFileSync(join(app.home, '.bash_profile'), 'PATH=~/bin:$PATH\n');
  const id = randomUUID();
  writeRecord(codexFile(app.home, id), lines(codexEntries(app.home, id, 'Add sales tax')));
  await serve(app);
  const out = async (...args: string[]) => (await tandem(app, ...args)).stdout;
  expect(await out('conversations', '-C', app.home, 'TAX')).toMatch(
    new RegExp(`${id} +codex .*Add sales tax`),
  );
  await expect(out('open', '-r', id, '--mode', 'wild')).rejects.toThrow(/mode.*fullAccess/);
  await out('open', '-r', id, '-t', 'tax', '-m', 'small', '--mode', 'default', '--', '--search');
  expect(await out('wait', 'tax')).toMatch(/^needs_input/);
  const shown = (await out('read', 'tax')).replaceAll(/\r?\n/g, '');
  for (const part of [id, 'small', 'read-only', '--search']) expect(shown).toContain(part);
  expect(await out('doctor').catch(({ stdout }) => stdout)).toMatch(
    /Codex in pane \w+ is needs_input, by the rule "\w/,
  );
});

test("the README's curl example works when pasted into a pane, though the profile ends in `exec fish`", async ({
  unstarted: app,
}) => {
  // Without this folder, fish makes completions from every manual page in the background.
  mkdirSync(join(app.home, '.local/share/fish/generated_completions'), { recursive: true });
  writeFileSync(
    join(app.home, '.bash_profile'),
    'exec fish -C \'set fish_greeting; function fish_prompt; printf "\\$ "; end\'\n',
  );
  await app.launch();
  const pane = await app.focusedShell();
  const example = /```sh\n([^`]*curl[^`]*)```/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))![1]!;
  await app.owner.post(`shells/${pane}/keys`, { text: `\x1b[200~${example}\x1b[201~\r` });
  const answer = await app.shows(pane, /\d\n?}/);
  expect(answer.replaceAll('\n', '')).toMatch(
    /"state":"done".*"output":"hello from an agent".*"exit_code":0/,
  );
  await app.shortcut('J');
  await expect(app.page.locator('.drawer').getByText('hello from an agent', { exact: true })).toBeVisible();
  await expect(app.page.getByText('bash stands in', { exact: true })).toBeVisible();
  await inspect(app.page, 'stand-in');
});

test("the API page's example opens a pane that runs", async ({ app }) => {
  const script = /```sh\n(eval [^]*?)\n```/.exec(readFileSync(join(ROOT, 'docs/api.md'), 'utf8'))![1]!;
  const { stdout } = await promisify(execFile)('bash', ['-c', script], { env: app.env });
  await app.shows(JSON.parse(stdout).block_id, /load av/i);
});
