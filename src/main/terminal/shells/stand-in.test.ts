import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { endDurables } from '@test/support/machines/leftovers';
import { openShared } from '@test/support/sharing/shared';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';

const NU = execFileSync('sh', ['-c', 'command -v nu'], { encoding: 'utf8' }).trim();
const PROBE = `sh -c 'echo "$FROM_PROFILE $TERM [$TMUX$TMUX_TMPDIR]"; exit 7'`;
const PROBED = { state: 'done', output: 'yes xterm-256color []', exit_code: 7 };
const saying = (words: RegExp) => [expect.stringMatching(words)];

test.each([
  ['nu', '$env.FROM_PROFILE = "yes"', 'bash', /no hooks for nu/],
  ['tcsh', 'setenv FROM_PROFILE yes', 'bash', /no hooks for tcsh/],
  ['bash', 'export FROM_PROFILE=yes; exec fish', 'bash', /hand the terminal to fish/],
  ['bash', 'export FROM_PROFILE=yes; exec zsh -l', 'bash', /hand the terminal to zsh/],
  ['bash', `export FROM_PROFILE=yes; exec ${NU}`, 'bash', /hand the terminal to nu/],
  ['bash', 'export FROM_PROFILE=yes; dash; exit', 'bash', /hand the terminal to dash/],
  ['bash', 'export FROM_PROFILE=yes; [ "$W" ] || W=1 exec script -q /dev/null', 'bash', /to script/],
  ['bash', 'export FROM_PROFILE=yes; readonly PS1 PROMPT_COMMAND', 'bash', /no prompt that Tandem can mark/],
  ['zsh', 'export FROM_PROFILE=yes; unsetopt zle', 'zsh', /no prompt that Tandem can mark/],
  ['zsh', '[[ $AGAIN ]] || AGAIN=1 exec zsh -l\nexport FROM_PROFILE=yes', 'zsh', /hand the terminal to zsh/],
  ['zsh', '[[ $TMUX ]] || exec tmux\nexport FROM_PROFILE=yes', 'zsh', /such as tmux/],
  ['fish', 'set -q TMUX; or exec tmux\nset -gx FROM_PROFILE yes', 'fish', /such as tmux/],
  ['dash', 'export FROM_PROFILE=yes; exec bash --norc', 'dash', /hand the terminal to bash/],
] as const)(
  'under %s with `%s`, %s stands in with the login environment',
  async (kind, profile, shell, why) => {
    const { created, run, state } = await openShared(kind, profile, { files: { '.zshenv': '' } });
    expect(created.shell).toBe(shell);
    expect(await run(PROBE)).toMatchObject({ ...PROBED, notes: saying(why) });
    expect(state().sharedShell).toMatchObject({
      id: created.shell_id,
      program: shell,
      standIn: saying(why)[0],
    });
    expect(await run('true')).not.toHaveProperty('notes');
  },
);

test.each([
  ['[ -n "$TMUX" ] || exec tmux new -A -s work', true],
  ['[ -n "$TMUX" ] || tmux attach || tmux new -s work', false],
  ['[ -n "$TMUX" ] || exec tmux -S "$TMUX_SOCKET" new -A -s work', true],
])("with `%s`, nothing is typed into the person's tmux", async (line, standsIn) => {
  const folder = scratchFolder();
  const env = { PATH: process.env.PATH, TMUX_TMPDIR: folder, HOME: folder };
  const tmux = (...args: string[]) => execFileSync('tmux', args, { env, encoding: 'utf8' }).trim();
  tmux('-f', '/dev/null', 'new', '-d', '-s', 'work', 'cat');
  onTestFinished(() => void tmux('kill-server'));
  const TMUX_SOCKET = tmux('display', '-p', '#{socket_path}');
  const { run, call, wait } = await openShared('bash', `${line}\nexport AFTER=read`, {
    env: { TMUX_TMPDIR: folder, TMUX_SOCKET },
  });

  await call('input', { text: 'echo typed\r' });
  const typed = await wait('done');
  expect(typed).toMatchObject({ state: 'done', output: 'typed' });
  expect(typed.notes !== undefined).toBe(standsIn);
  expect(await run('echo $AFTER; tmux list-sessions -F "#S"')).toMatchObject({ output: 'read\nwork' });
  expect(tmux('capture-pane', '-p', '-t', 'work')).toBe('');
  await expect.poll(() => tmux('list-clients')).toBe('');
});

test.each([
  ['nu', '$env.PATH = ($env.PATH | prepend $"($env.HOME)/tools")', {}],
  ['tcsh', 'set path = (~/tools $path)', {}],
  ['bash', 'PATH=~/tools:$PATH; exec fish', {}],
  [
    'bash',
    'exec fish',
    { '.config/fish/config.fish': 'status is-interactive; and set -gx PATH ~/tools $PATH' },
  ],
  ['bash', 'exec zsh -l', { '.zshrc': 'path=(~/tools $path)' }],
  ['bash', `exec ${NU}`, { '.config/nushell/config.nu': '$env.PATH ++= [$"($env.HOME)/tools"]' }],
  ['bash', 'PATH=~/tools:$PATH; [ -n "$TMUX" ] || exec tmux', {}],
  ['zsh', '[[ $TERM == screen* ]] || exec tmux\npath=(~/tools $path)', {}],
] as const)('under %s with `%s`, an agent on the profile’s PATH is found', async (kind, profile, files) => {
  const { tandem } = await openShared(kind, profile, { files: { ...files, 'tools/claude': '#!/bin/sh\n' } });
  await tandem.restart();
  const { providers } = await tandem.owner.get('providers');
  expect(providers.find(({ id }: any) => id === 'claude')).toMatchObject({ found: true });
  expect(tandem.services.notices.all).toEqual([]);
});

test('a profile that never lets a command run is said to, and the agent still gets a shell', async () => {
  const { tandem, run } = await openShared('bash', 'kill -9 $$');
  expect(await run('echo hi')).toMatchObject({
    output: 'hi',
    notes: saying(/login environment could not be read/),
  });
  await tandem.restart();
  await tandem.owner.get('providers');
  expect(tandem.services.notices.all).toMatchObject([
    { text: expect.stringMatching(/^Could not read your login environment/) },
  ]);
});

test("a profile's question waits for its answer, and run says so", async () => {
  const { run, call } = await openShared('bash', 'read -p "Update now? [Y/n] " ANSWER');
  expect(await run('true')).toMatchObject({
    state: 'busy',
    notes: saying(/waiting for an answer: Update now\? \[Y\/n\]$/),
  });
  await call('input', { text: 'n\r' });
  const answered = await run('echo $ANSWER');
  expect(answered).toMatchObject({ state: 'done', output: 'n' });
  expect(answered).not.toHaveProperty('notes');
});

test("a stand-in leaves the person's history file as it is", async () => {
  const history = 'echo old\n'.repeat(2000);
  const { run, read } = await openShared('tcsh', '', { files: { '.bash_history': history } });
  await run('true');
  await run('exit');
  expect(read('.bash_history')).toBe(history);
});

test.each([
  ['zsh', '[[ $FROM_RC ]] && echo $FROM_PROFILE', undefined],
  ['nowhere', 'echo $FROM_PROFILE', saying(/shell.shared names "nowhere", which was not found/)],
])('shell.shared: %s', async (name, command, notes) => {
  const { run } = await openShared('fish', 'set -gx FROM_PROFILE yes', {
    settings: { 'shell.shared': name },
    files: { '.zshrc': 'FROM_RC=1' },
  });
  const result = await run(command);
  expect([result.output, result.notes]).toEqual(['yes', notes]);
});

test.each([false, true])('a pane that an agent opens gets a stand-in too (durable: %s)', async (durable) => {
  const tandem = await startTandem({ settings: { 'shell.durable': durable } });
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(join(tandem.dataFolder, 'durable'));
  });
  writeFileSync(join(tandem.home, '.bash_profile'), 'export FROM_PROFILE=yes; exec fish');
  mkdirSync(join(tandem.home, '.local/share/fish/generated_completions'), { recursive: true });
  const opener = await tandem.openPane({ view: 'agent' });
  const opening = tandem.agent(opener).post('panes', { view: 'term' });
  await expect.poll(async () => (await tandem.owner.get('approvals')).approvals).toHaveLength(1);
  await tandem.owner.post(`approvals/${(await tandem.owner.get('approvals')).approvals[0].id}`, {
    allow: true,
  });
  const { block_id: pane } = await opening;
  const run = (command: string) => tandem.owner.post(`shells/${pane}/run`, { command });
  expect(await run('KEPT=$FROM_PROFILE; echo $KEPT')).toMatchObject({
    output: 'yes',
    notes: saying(/to fish/),
  });
  if (durable) await tandem.restart();
  expect(await run('echo $KEPT')).toMatchObject({ output: 'yes', exit_code: 0 });
  await tandem.owner.delete(`panes/${pane}`);
});

test('a job is written for the same shell as a command', async () => {
  const { agent } = await openShared('nu');
  const { shell_id } = await agent.post('shell/create', { cmd: 'N=3 && exit $((N + 1))' });
  expect(await agent.post('shell/wait', { shell_id, until: 'exit' })).toMatchObject({ exit_code: 4 });
});

test.each(['bash', 'zsh', 'fish', 'dash', 'pwsh'] as const)(
  'a command runs when no file can be written for it, in %s',
  async (kind) => {
    const { tandem, run } = await openShared(kind);
    await run('true');
    // A file in the folder's place refuses every write, as a full disk does.
    const folder = join(tandem.dataFolder, 'shell/commands');
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
    expect(await run(`sh -c 'echo "é 100%"; exit 3'`)).toMatchObject({
      state: 'done',
      output: 'é 100%',
      exit_code: 3,
    });
    await expect(run(`echo ${'x'.repeat(300_000)}`)).rejects.toThrow(/413.*cannot be written to a file/);
  },
);

test.each(['deleted', 'unwritable'])(
  'commands and fresh shells work when the shell folder is %s',
  async (fate) => {
    const TMPDIR = scratchFolder();
    const { tandem, pane, agent, run } = await openShared('bash', 'FROM_PROFILE=yes', { env: { TMPDIR } });
    await run('true');
    const folder = join(tandem.dataFolder, 'shell');
    rmSync(folder, { recursive: true });
    if (fate === 'unwritable') writeFileSync(folder, '');
    expect(await run('echo same')).toMatchObject({ state: 'done', output: 'same' });
    await tandem.owner.post(`panes/${pane}/drawer`, { fresh: true });
    expect(await agent.post('ptyshell/run', { command: 'echo $FROM_PROFILE' })).toMatchObject({
      output: 'yes',
    });
    expect(existsSync(join(folder, 'bash.sh'))).toBe(fate === 'deleted');
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);
