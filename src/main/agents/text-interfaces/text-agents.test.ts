// The CLIs here are stand-ins that record how they were started. e2e/text-agents.spec.ts runs the real ones.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STAND_IN, withAgents } from '@test/support/agents/stand-ins';
import { fakeSystem } from '@test/support/system/fake-system';
import { PROMPT } from '@test/support/tandem';
import { agentTitle } from '../../workspace/panes/agent-title';
import { runningIn } from '../../workspace/panes/running';
import { programOf } from '../program';

const OTHER_ID = '01a2ada0-fec0-7c41-b5f3-cb1b1d813845';

test('a prompt arrives unchanged when the shell is fish, and is not kept as a command to run again', async () => {
  const fish = execFileSync('sh', ['-c', 'command -v fish'], { encoding: 'utf8' }).trim();
  const { tandem, pane, argv } = await withAgents(fish);
  const prompt = `-p "a" 'b' $HOME (id) \\\n\tnext; 漢`;
  const ends = { claude: ['--', prompt], codex: ['--', prompt], gemini: [`--prompt-interactive=${prompt}`] };
  for (const [provider, end] of Object.entries(ends)) {
    const id = await tandem.openPane({ provider, prompt, title: provider });
    const args = await argv(id);
    expect(args.slice(-end.length)).toEqual(end);
    expect(args.join()).not.toContain(tandem.services.credentials.tokenOf(id));
    await tandem.services.tracker.refresh(pane(id));
    expect(pane(id).record).toMatchObject({ command: [provider], running: null });
  }
});

test('an agent that the person starts is guarded, also after Restart, and their own shell is not', async () => {
  const { tandem, pane, argv } = await withAgents();
  const id = await tandem.openPane({ provider: 'codex' });
  expect(await argv(id)).toContain('allow_login_shell=false');
  await tandem.type(id, 'git var -l | grep hookspath; exit 0\r');
  await tandem.shows(id, /hookspath=.*guards/);
  await expect.poll(() => tandem.services.statuses.of(pane(id)).status).toBe('done');
  await tandem.owner.post(`panes/${id}/restart`);
  expect(pane(id).shell!.state.guards).toEqual(['publish']);
  expect(pane(await tandem.openPane()).shell!.state.guards).toEqual([]);
});

test('what cannot be started is refused with its cause, and leaves no pane', async () => {
  const { tandem } = await withAgents();
  rmSync(join(tandem.home, 'agents/codex'));
  for (const [fields, error] of [
    [{ provider: 'clod' }, 'provider: "clod" is not one of claude, codex, gemini, '],
    [{ provider: '' }, 'provider: "" is not one of'],
    [{ provider: 'codex' }, 'install it with "npm install -g @openai/codex"'],
    [{ prompt: 'Hello' }, 'prompt: name the provider'],
    [{ provider: 'claude', command: ['true'] }, 'either a command or a provider'],
  ] as const) {
    const answer = await tandem.owner.send('POST', 'panes', { view: 'term', ...fields });
    expect(answer).toMatchObject({ status: 400, body: { error: expect.stringContaining(error) } });
  }
  expect(tandem.services.panes.all).toEqual([]);
  const conversation = await tandem.owner.send('POST', 'panes', { view: 'agent', provider: 'any' });
  expect(conversation.body.error).toContain('"any" holds no conversation');
});

test('Restart resumes the conversation that the agent was last in, or starts one if it had none', async () => {
  const { tandem, write, pane, argv, keep } = await withAgents();
  const id = await tandem.openPane({ provider: 'claude', prompt: 'Only once' });
  const restarted = async () => {
    await tandem.type(id, 'exit 0\r');
    await expect.poll(() => tandem.services.statuses.of(pane(id)).status).toBe('done');
    await tandem.owner.post(`panes/${id}/restart`);
    return (await argv(id)).slice(1);
  };
  const first = (await argv(id))[2];
  const fresh = await restarted();
  expect(fresh).toEqual(['--session-id', pane(id).record.conversationId]);
  expect(fresh).not.toContain(first);

  keep(OTHER_ID);
  write(`.claude/sessions/${pane(id).shell!.pid}.json`, JSON.stringify({ sessionId: OTHER_ID }));
  await tandem.type(id, `printf '\\033]7501;state=idle\\007'\r`);
  expect(await restarted()).toEqual(['--resume', OTHER_ID]);
});

test('an agent that cannot be resumed leaves a shell, and an offer that outlasts commands and restarts, or is declined', async () => {
  const { tandem, write, pane, argv, where, keep } = await withAgents();
  const [id, declined] = [
    await tandem.openPane({ provider: 'claude' }),
    await tandem.openPane({ provider: 'claude' }),
  ];
  const conversation = (await argv(id))[2]!;
  await argv(declined);
  keep(conversation);
  rmSync(join(tandem.home, id));
  const answer = (accept: boolean, to = id) => tandem.owner.post(`panes/${to}/offer`, { accept });

  await tandem.restart();
  await tandem.shows(id, PROMPT);
  await answer(false, declined);
  rmSync(join(tandem.home, 'agents/claude'));
  await expect(tandem.type(id, 'a message\r')).rejects.toThrow('is not on your PATH');
  await tandem.type(id, 'cd /; cat\r');
  await expect.poll(() => pane(id).record.running).toContain('cat');
  await expect(answer(true)).rejects.toThrow('cat is running in that pane');
  await tandem.restart();
  await tandem.shows(id, PROMPT);
  expect(tandem.services.state().panes[declined]!).toMatchObject({
    provider: null,
    offer: null,
    title: 'bash',
  });
  expect(existsSync(join(tandem.home, id))).toBe(false);

  await expect(answer(true)).rejects.toThrow('is not on your PATH');
  expect(tandem.services.state().panes[id]!).toMatchObject({ offer: 'claude', shell: { exitCode: null } });
  write('agents/claude', STAND_IN);
  await answer(true);
  expect((await argv(id)).slice(1)).toEqual(['--resume', conversation]);
  expect(where(id)).toBe(tandem.home);
  expect(tandem.services.state().panes[id]!.offer).toBeNull();
});

test('a reopened pane keeps its agent, opener and worktree, and offers to resume', async () => {
  const { tandem, write, pane, argv } = await withAgents();
  const id = await tandem.openPane({ provider: 'codex', prompt: 'Fix it' });
  const openedBy = await tandem.openPane({ view: 'agent' });
  const worktree = { path: tandem.home, repository: tandem.home, branch: 'fix' };
  tandem.services.panes.update(pane(id), { openedBy, worktree });
  await argv(id);
  await tandem.type(id, `printf '\\033]0;codex | ${OTHER_ID.slice(0, 29)}...\\007'\r`);
  await expect.poll(() => pane(id).record.conversationId).not.toBeNull();
  for (const kept of [OTHER_ID, OTHER_ID.replace('01', '02')])
    write(`.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-${kept}.jsonl`, '{}');
  await tandem.owner.delete(`panes/${id}`);

  const { block_id: again } = await tandem.owner.post('panes/reopen');
  await tandem.shows(again, PROMPT);
  expect(pane(again).record).toMatchObject({
    provider: 'codex',
    title: 'Fix it · Codex',
    openedBy,
    worktree,
  });
  await tandem.owner.post(`panes/${again}/offer`, { accept: true });
  expect((await argv(again)).slice(-2)).toEqual(['resume', OTHER_ID]);
});

test("Gemini's linked home follows the user's own, and is not used once they have connected it", async () => {
  const { tandem, write, argv, where } = await withAgents();
  const linked = join(tandem.dataFolder, 'gemini');
  const start = async () => {
    const id = await tandem.openPane({ provider: 'gemini' });
    await argv(id);
    return where(id);
  };
  write('.gemini/settings.json', '{ // Mine\n}');
  write('.gemini/extensions/old/gemini-extension.json', '{}');
  expect(await start()).toBe(`${tandem.home} ${linked}`);
  rmSync(join(tandem.home, '.gemini/extensions/old'), { recursive: true });
  write('.gemini/GEMINI.md', 'Be brief');
  await start();
  expect(readFileSync(join(linked, '.gemini/GEMINI.md'), 'utf8')).toBe('Be brief');
  expect(execFileSync('ls', [join(linked, '.gemini/extensions')], { encoding: 'utf8' })).toBe(
    'tandem-pane\n',
  );
  expect(readFileSync(join(tandem.home, '.gemini/settings.json'), 'utf8')).toBe('{ // Mine\n}');

  write(
    '.gemini/settings.json',
    '{ // Mine\n"mcpServers": { "tandem": { "env": { "TANDEM_TOKEN": "$TANDEM_TOKEN" } } } }',
  );
  expect(await start()).toBe(tandem.home);
});

test("what Gemini saves in its linked home reaches the user's own", async () => {
  const { tandem, write, argv } = await withAgents();
  const own = (path: string) => join(tandem.home, '.gemini', path);
  write('.gemini/settings.json', '{}');
  renameSync(own('settings.json'), join(tandem.home, 'dotfile'));
  symlinkSync(join(tandem.home, 'dotfile'), own('settings.json'));
  const id = await tandem.openPane({ provider: 'gemini' });
  await argv(id);
  await tandem.type(
    id,
    'cd "$GEMINI_CLI_HOME/.gemini"; echo theme > new; mv new settings.json; mkdir a.lock\r',
  );
  await tandem.type(id, `umask 77; echo login > oauth_creds.json; printf '\\033]0;Ready\\007'\r`);
  await expect.poll(() => existsSync(own('oauth_creds.json'))).toBe(true);
  expect(lstatSync(own('oauth_creds.json')).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(tandem.home, 'dotfile'), 'utf8')).toBe('theme\n');
  expect(existsSync(own('a.lock'))).toBe(false);

  await tandem.type(id, 'mkdir extensions/new; cat settings.json > extensions/new/file; echo sav""ed\r');
  await tandem.shows(id, 'saved');
  await tandem.owner.delete(`panes/${id}`);
  expect(readFileSync(own('extensions/new/file'), 'utf8')).toBe('theme\n');
});

test('a Gemini that could not restart itself is started again, with its message if that was never sent', async () => {
  const { tandem, pane, argv } = await withAgents();
  const id = await tandem.openPane({ provider: 'gemini', prompt: 'Hello' });
  const [, first] = await argv(id);
  await tandem.type(id, `echo 'Session ID "${first}" already exists'; exit 42\r`);
  await expect.poll(() => pane(id).record.conversationId).not.toBe(first);
  expect((await argv(id)).at(-1)).toBe('--prompt-interactive=Hello');
  await tandem.type(id, 'exit 42\r');
  await expect.poll(() => tandem.services.statuses.of(pane(id)).status).toBe('failed');
});

test('a question about trust or a login needs the person, and is theirs alone to answer', async () => {
  const { tandem, write, pane, argv } = await withAgents();
  const questions = [
    ['codex', '› 1. Trust and continue\n  enter continue · esc back'],
    ['codex', '> 1. Sign in with ChatGPT\n  Press enter to continue'],
    ['gemini', "│   3. Don't trust │\n╰──╯"],
    ['gemini', '│   2. Use Gemini API Key │\n│ https://geminicli.com/docs/resources/tos-privacy/ │\n╰──╯'],
    ['copilot', '│ Do you trust the files in │\n│ this folder? │\n│ enter to select · esc to cancel │'],
  ] as const;
  const check = async ([provider, question]: (typeof questions)[number]) => {
    const id = await tandem.openPane({ provider });
    const state = () => [
      tandem.services.statuses.of(pane(id)).status,
      tandem.services.statuses.isAskingPermission(pane(id)),
    ];
    await argv(id);
    write(`${id}.question`, question);
    await tandem.type(id, `cat ${id}.question\r`);
    await expect.poll(state).toEqual(['needs_input', true]);
    await tandem.type(id, 'clear\r');
    await expect.poll(state).toEqual(['idle', false]);
  };
  await Promise.all(questions.map(check));
});

test('an agent is listed once among what closing would end, beside the jobs that it started', async () => {
  const { tandem, write, pane, argv } = await withAgents();
  write('main/cli.js', '#!/bin/sh\necho serving; read -r _ < /dev/tty\n');
  const id = await tandem.openPane({ provider: 'codex' });
  await argv(id);
  await tandem.type(id, 'sleep 601 & set -m; sleep 602 & ~/main/cli.js mcp &\r');
  await tandem.shows(id, 'serving');
  const listed = async () => (await runningIn([pane(id)], tandem.services)).map(({ command }) => command);
  await expect.poll(listed).toEqual(['codex', 'sleep 602']);
});

test('a title names the agent and its task, and no other pane', () => {
  expect(agentTitle('codex', '', ['Codex', 'Codex 2'])).toBe('Codex 3');
  expect(agentTitle('claude', ' Fix\nthe\x1b tests ', [])).toBe('Fix the tests · Claude Code');
  expect(agentTitle('gemini', 'Find out why the nightly build has been failing since Monday', [])).toBe(
    'Find out why the nightly build has been… · Gemini CLI',
  );
  expect(agentTitle('codex', `a${'😀'.repeat(30)}`, []).isWellFormed()).toBe(true);
});

test("on Windows the program behind a package manager's batch file is started", () => {
  const programs = ['C:\\npm\\codex.cmd', 'C:\\npm\\lib\\codex.exe', 'C:\\node\\node.exe'];
  const around = { system: fakeSystem('windows', { programs }), env: { PATH: 'C:\\npm;C:\\node' } };
  const behind = (text: string) => programOf(around, 'codex', () => text);
  const script = ['C:\\node\\node.exe', 'C:\\npm\\lib\\codex.js'];
  expect(behind('SET "_prog=%dp0%\\node.exe"\r\n"%_prog%"  "%dp0%\\lib\\codex.js" %*')).toEqual(script);
  expect(behind('"%~dp0\\node.exe"  "%~dp0\\lib\\codex.js" %*')).toEqual(script);
  expect(behind('"%dp0%\\lib\\codex.exe"   %*')).toEqual(['C:\\npm\\lib\\codex.exe']);
  expect(behind('python "%dp0%\\lib\\codex.py" %*')).toEqual(['C:\\npm\\codex.cmd']);
  expect(behind('@other %*')).toEqual(['C:\\npm\\codex.cmd']);
});
