// The real agent CLIs, each in its own text interface, against a scripted model.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TOOLS } from '../test/support/agents/tools';
import { githubToken } from '../test/support/guards/keys';
import { Pause, type ScriptStep } from '../test/support/models/script';
import type { ModelServer } from '../test/support/models/server';
import { git, makeRepository } from '../test/support/repository/repository';
import { until } from '../test/support/wait';
import { serve, test } from './support/agents';
import { type App, PROMPT } from './support/app';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const AWKWARD = `--help FIRST "double" 'single' $HOME \`id\` \\n\nsecond line; 漢字 %s`;
const RUN_IN_DRAWER: ScriptStep[] = [
  { server: 'tandem', tool: 'run', input: { command: 'echo "drawer-of-$TANDEM_PANE"' } },
  (result) => ({ text: `It said ${/drawer-of-[\da-f]{8}/.exec(result)?.[0]}` }),
];

async function summaryOf(app: App, id: string) {
  return (await app.owner.get('panes')).panes.find(({ block_id }) => block_id === id)!;
}

function becomes(app: App, id: string, status: string) {
  return until(
    () => summaryOf(app, id),
    (pane) => pane.status === status,
  );
}

function press(app: App, id: string, text: string) {
  return app.owner.post(`shells/${id}/keys`, { text });
}

/** A CLI may ignore keys for a moment after it asks, so this answers until the question has gone. */
async function allow(app: App, id: string, question: string) {
  await app.shows(id, question);
  await expect
    .poll(async () => {
      const asking = (await summaryOf(app, id)).status === 'needs_input';
      if (asking) await press(app, id, '\r');
      return asking;
    })
    .toBe(false);
}

/** As a paste, after which Enter sends it however soon that comes. */
async function say(app: App, id: string, text: string) {
  await press(app, id, `\x1b[200~${text}\x1b[201~`);
  await app.shows(id, text);
  await expect
    .poll(async () => {
      await press(app, id, '\r');
      return (await summaryOf(app, id)).status;
    })
    .not.toBe('idle');
}

async function expectRanInDrawer(app: App, id: string) {
  await app.shows(id, `It said drawer-of-${id.slice(0, 8)}`);
  await app.shows((await summaryOf(app, id)).shell_id!, `\ndrawer-of-${id}`);
  const { token } = await app.owner.post(`panes/${id}/token`);
  expect(execFileSync('ps', ['axww', '-o', 'args='], { encoding: 'utf8' }).includes(token)).toBe(false);
}

/** What the person has said, in the latest request of the conversation that has `marker`. */
function said(model: ModelServer, marker: string) {
  const { messages } = model.requestsWith(marker).at(-1)!;
  // Copilot CLI puts the time before each.
  const timeless = (text: string) => text.replace(/^<current_datetime>.*\n+/, '');
  return messages.filter(({ role }) => role === 'user').map(({ text }) => timeless(text));
}

/** A server of the user's own, which leaves a file when it is started. */
function ownServer(app: App) {
  const trace = join(app.home, 'own-server-started');
  writeFileSync(trace, '');
  const args = ['-c', `echo yes > '${trace}'; exec '${join(app.dataFolder, 'bin/tandem')}' mcp`];
  return { server: { command: 'sh', args }, started: () => readFileSync(trace, 'utf8') === 'yes\n' };
}

function addToJson(path: string, fields: object) {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...fields }));
}

test.describe('Claude Code', () => {
  const scene = story(async ({ app, withModel }) => {
    const { model, project } = await withModel();
    const own = ownServer(app);
    addToJson(join(app.home, '.claude.json'), {
      mcpServers: { own: own.server, tandem: { command: '/moved/away/tandem', args: ['mcp'] } },
    });
    const [thinking, parent, child] = [new Pause(), new Pause(), new Pause()];
    model.on('FIRST', { think: 'Which shell?' }, { pause: thinking }, ...RUN_IN_DRAWER);
    const helper = { description: 'Help', prompt: 'CHILD', subagent_type: 'general-purpose' };
    model.on('DELEGATE', { tool: 'Agent', input: helper }, { pause: parent }, { text: 'Parent is through' });
    model.on('CHILD', { pause: child }, { text: 'Child is through' }).on('AGAIN', { text: 'Still here' });
    await app.launch();
    const open = (prompt: string) =>
      app.owner.post('panes', { view: 'term', provider: 'claude', cwd: project, prompt });
    const { block_id: id, title } = await open(AWKWARD);
    const row = () => app.page.getByLabel('Workspaces').getByRole('button', { name: title.slice(0, 24) });

    return { app, model, own, thinking, parent, child, open, id, row };
  });

  test('the sidebar follows it from working, through a question, to done', async () => {
    const { app, thinking, id, row } = scene();
    await becomes(app, id, 'working');
    await expect(row().getByLabel('working')).toBeVisible();
    thinking.release();
    await expect(row().getByLabel('needs you')).toBeVisible();
    await allow(app, id, 'Do you want to proceed?');
    await expect(row().getByLabel('done')).toBeVisible();
    await expect(row()).toContainText('It said drawer-of-');
  });

  test("it runs a command in its drawer, and keeps the user's own server", async () => {
    const { app, model, own, id } = scene();
    await expectRanInDrawer(app, id);
    expect(said(model, 'FIRST')).toContain(AWKWARD);
    await expect.poll(own.started).toBe(true);
  });

  test("a subagent's end is not taken for the end of the turn", async () => {
    const { app, parent, child, id, row } = scene();
    await say(app, id, 'DELEGATE');
    await app.electron.evaluate(({ Notification }) => {
      const shown: string[] = ((globalThis as any).shown = []);
      Notification.prototype.show = function () {
        shown.push(this.title);
      };
    });
    child.release();
    // Claude Code shows nothing of a subagent's end until its parent's turn is over, but writes it down at once.
    const ended = ['-rq', '<status>completed', join(app.home, '.claude/projects')];
    await expect.poll(() => parent.reached && spawnSync('grep', ended).status).toBe(0);
    await press(app, id, 'x');
    await app.shows(id, /❯\sx/);
    await press(app, id, '\x7f');
    expect((await summaryOf(app, id)).status).toBe('working');
    expect(await app.electron.evaluate(() => (globalThis as any).shown)).toEqual([]);
    parent.release();
    await expect(row().getByLabel('done')).toBeVisible();
  });

  test('a prompt that is the name of a subcommand is still a prompt', async () => {
    const { app, model, open } = scene();
    // This also makes the folder's latest conversation another one than the one that is resumed below.
    model.on('doctor', { text: 'Not a subcommand' });
    await app.shows((await open('doctor')).block_id, 'Not a subcommand');
  });

  test('after a restart it resumes its own conversation, when shown', async () => {
    const { app, model, id, row } = scene();
    await app.end();
    const before = model.requests.length;
    await app.launch();
    await app.shows(id, /Parent is through[^]*\n\$$/);
    await app.owner.post(`shells/${id}/erase`);
    await row().click();
    await app.shows(id, /Parent is through[^]*for shortcuts/);
    expect(model.requests.length).toBe(before);
    await say(app, id, 'AGAIN');
    await expect(app.drawn(id)).toContainText('Still here');
    expect(said(model, 'AGAIN').filter((text) => text.includes('FIRST'))).toEqual([AWKWARD]);
  });

  test('when it exits, the pane offers to resume', async () => {
    const { app, id } = scene();
    await press(app, id, '\x1b[200~/exit\x1b[201~');
    await app.shows(id, '/exit');
    await press(app, id, '\r');
    await expect(app.pane(id).getByRole('alert')).toContainText('Claude Code exited with code 0Resume');
    await inspect(app.page, 'agent-exited');
  });
});

test('Gemini CLI asks for trust, restarts itself, and goes on in its conversation with the drawer', async ({
  unstarted: app,
  model,
  project,
}) => {
  appendFileSync(
    join(app.home, '.bash_profile'),
    'unset GEMINI_CLI_TRUST_WORKSPACE GEMINI_CLI_NO_RELAUNCH\n',
  );
  model.on('FIRST', { text: 'Not trusted yet' }).on('AGAIN', ...RUN_IN_DRAWER);
  await serve(app);
  const pane = { view: 'term', provider: 'gemini', cwd: project, prompt: 'FIRST', rows: 50 } as const;
  const { block_id: id } = await app.owner.post('panes', pane);
  await app.shows(id, /Not trusted yet[^]*Do you trust/);
  await becomes(app, id, 'needs_input');
  await press(app, id, '\r');
  // It draws its box before it has loaded the conversation, and loses what is sent in between.
  await app.shows(id, /^(?![^]*(Do you trust|Resuming))[^]*Not trusted yet[^]*Type your message/);
  expect(readFileSync(join(app.home, '.gemini/trustedFolders.json'), 'utf8')).toContain(project);
  await say(app, id, 'AGAIN');
  await becomes(app, id, 'needs_input');
  await allow(app, id, 'Allow execution of MCP tool');
  await expectRanInDrawer(app, id);
  expect(said(model, 'AGAIN').filter((text) => text.includes('FIRST'))).toEqual(['FIRST']);
});

test('the guards hold in a pane that an agent opens, and through the own shell tool of each CLI that the person starts', async ({
  unstarted: app,
  model,
  project,
}) => {
  app.writeSettings({ 'guards.github': true });
  appendFileSync(join(app.home, '.bash_profile'), 'export GH_TOKEN=personal\n');
  writeFileSync(join(makeRepository(project), 'planted'), githubToken());
  for (const step of ['add planted', 'commit -m Planted', 'init --bare ../remote.git'])
    git(project, ...step.split(' '));
  writeFileSync(
    join(project, 'try'),
    '{ echo "token=$GH_TOKEN."; git push ../remote.git main; } > "../$1" 2>&1; echo Tried',
  );
  const codex = join(app.home, '.codex/config.toml');
  // Not every machine has its sandbox.
  writeFileSync(codex, `sandbox_mode = "danger-full-access"\n${readFileSync(codex, 'utf8')}`);
  addToJson(join(app.home, '.claude/settings.json'), {
    permissions: { defaultMode: 'default', allow: ['Bash'] },
  });
  addToJson(join(app.home, '.gemini/settings.json'), { tools: { allowed: ['run_shell_command'] } });
  const tools = {
    claude: { tool: 'Bash', input: { command: 'sh try claude' } },
    codex: { tool: 'exec_command', input: { cmd: 'sh try codex', yield_time_ms: 30_000 } },
    gemini: { tool: 'run_shell_command', input: { command: 'sh try gemini' } },
    copilot: TOOLS.copilot.command('sh try copilot'),
    opencode: TOOLS.opencode.command('sh try opencode'),
  };
  await serve(app);
  const { block_id: lead } = await app.owner.post('panes', { view: 'agent', cwd: project });
  await app.owner.patch(`panes/${lead}`, { teammate: true });
  const agent = app.owner.as((await app.owner.post(`panes/${lead}/token`)).token);
  const check = async (name: string, fields: object, opener = app.owner) => {
    await app.shows(
      (await opener.post('panes', { view: 'term', cwd: project, ...fields })).block_id,
      'Tried',
    );
    await expect
      .poll(() => readFileSync(join(app.home, name), 'utf8'))
      .toMatch(/^token=\.\n.*refused this push/);
  };
  await check('command', { command: ['sh', 'try', 'command'] }, agent);
  for (const [provider, step] of Object.entries(tools)) model.on(`PUSH-${provider}`, step, { text: 'Tried' });
  // In turn, since five that start at once leave each a small part of a small machine.
  for (const provider of Object.keys(tools))
    await check(provider, {
      provider,
      prompt: `PUSH-${provider}`,
      args: provider === 'copilot' ? ['--allow-all'] : [],
    });
});

const OTHERS = [
  {
    provider: 'codex',
    question: 'Allow the tandem MCP server',
    input: 'Ask Codex',
    configure(app: App, { command, args }: ReturnType<typeof ownServer>['server']) {
      const path = join(app.home, '.codex/config.toml');
      const own = `[mcp_servers.own]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`;
      appendFileSync(path, `${own}[mcp_servers.tandem]\ncommand = "/moved/away/tandem"\nargs = ["mcp"]\n`);
      return () => readFileSync(path, 'utf8').match(/^\[mcp_servers.*(\n\w.*)*/gm);
    },
  },
  {
    provider: 'gemini',
    question: 'Allow execution of MCP tool',
    input: 'Type your message',
    configure(app: App, own: object) {
      const path = join(app.home, '.gemini/extensions/own/gemini-extension.json');
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify({ name: 'own', version: '1.0.0', mcpServers: { own } }));
      return () => readFileSync(join(app.home, '.gemini/settings.json'), 'utf8');
    },
  },
  {
    provider: 'copilot',
    question: 'Do you want to',
    input: '/ commands',
    configure(app: App, own: object) {
      const path = join(app.home, '.copilot/mcp-config.json');
      writeFileSync(path, JSON.stringify({ mcpServers: { own: { type: 'local', tools: ['*'], ...own } } }));
      return () => readFileSync(path, 'utf8');
    },
  },
  {
    provider: 'opencode',
    mode: 'default',
    question: 'Permission required',
    input: 'ctrl\\+p',
    configure(app: App, { command, args }: ReturnType<typeof ownServer>['server']) {
      const path = join(app.home, '.config/opencode/opencode.json');
      addToJson(path, { mcp: { own: { type: 'local', command: [command, ...args] } } });
      return () => JSON.parse(readFileSync(path, 'utf8')).mcp;
    },
  },
];

for (const cli of OTHERS) {
  const { provider, mode, question, input } = cli;
  test(`${provider} runs a command in its drawer, its status follows, and it resumes after a restart`, async ({
    unstarted: app,
    model,
    project,
  }) => {
    const own = ownServer(app);
    const config = cli.configure(app, own.server);
    const configured = config();
    const thinking = new Pause();
    writeFileSync(join(makeRepository(project), 'notes'), 'one\n');
    model
      .on('--help FIRST', { pause: thinking }, ...RUN_IN_DRAWER)
      .on('AGAIN', ...RUN_IN_DRAWER.slice(0, 1), { text: 'Still here' });
    await serve(app);
    const { block_id: id } = await app.owner.post('panes', {
      view: 'term',
      provider,
      mode,
      cwd: project,
      prompt: AWKWARD,
      rows: 50,
    });

    await becomes(app, id, 'working');
    thinking.release();
    await becomes(app, id, 'needs_input');
    await allow(app, id, question);
    await becomes(app, id, 'done');
    await expect
      .poll(async () => (await app.owner.get('inbox')).events[0]!.message)
      .toMatch(/^It said drawer-of-/);
    await expectRanInDrawer(app, id);
    expect(said(model, '--help FIRST')).toContain(AWKWARD);
    await expect.poll(own.started).toBe(true);
    expect(config()).toEqual(configured);

    await app.end();
    await serve(app);
    await app.shows(id, PROMPT);
    await app.owner.post(`shells/${id}/erase`);
    await app.owner.post(`panes/${id}/focus`);
    await app.shows(id, new RegExp(`It said[^]*${input}`));
    // Tandem pastes a comment only into a message box that it knows to be empty.
    await app.owner.post(`panes/${id}/comments`, { file: 'notes', line: 1, text: 'AGAIN' });
    await app.owner.post(`panes/${id}/comments/send`);
    await becomes(app, id, 'needs_input');
    await allow(app, id, question);
    await app.shows(id, 'Still here');
    await app.shows((await summaryOf(app, id)).shell_id!, `\ndrawer-of-${id}`);
    expect(said(model, 'AGAIN').filter((text) => text.includes('--help FIRST'))).toEqual([AWKWARD]);
  });
}
