import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openShared } from '@test/support/sharing/shared';
import { until } from '@test/support/wait';
import { setsErrexit } from '../hooks/sending';

const EDITORS = ['bash', 'zsh', 'fish'] as const;

test('run claims the shell, waits for its prompt, and reports the directory and duration', async () => {
  const { tandem, write } = await openShared('bash', 'sleep 0.3');
  write('my dir/file', '');
  const pane = await tandem.openPane({ view: 'agent' });
  const agent = tandem.agent(pane);
  const command = 'until [ -e go ]; do sleep 0.01; done; cd "my dir"; sleep 0.1; ls';
  const running = agent.post('ptyshell/run', { command });
  // The duration counts from when the start was read, which on a busy machine can be after the end was written.
  await until(
    () => tandem.services.state().panes[pane]!.sharedShell,
    (shell) => shell && tandem.shell(shell.id).commands.last,
  );
  write('go', '');
  const result = await running;
  expect(result).toEqual({
    state: 'done',
    shell_id: expect.any(String),
    output: 'file',
    truncated: false,
    offset: expect.any(Number),
    exit_code: 0,
    cwd: join(tandem.home, 'my dir'),
    duration_ms: expect.toSatisfy((ms) => ms >= 99),
  });
  expect(await agent.post('ptyshell/stop', { shell_id: result.shell_id })).toEqual({ released: false });
});

test.each([...EDITORS, 'dash', 'pwsh'] as const)(
  'the person sees the command as it was written, in %s',
  async (kind) => {
    const { run, screen, call } = await openShared(kind);
    await run('echo "a!b" # note\necho \'c\'');
    await run('echo two');
    expect(await screen()).toBe('$ echo "a!b" # note\necho \'c\'\na!b\nc\n$ echo two\ntwo\n$');
    expect((await call('read')).content).not.toMatch(/tandem/);
  },
);

test.each(['bash', 'zsh'] as const)(
  'a 150-line here-document with tabs and ! arrives exactly, in %s',
  async (kind) => {
    const { tandem, run } = await openShared(kind);
    const body = Array.from({ length: 150 }, (_, line) => `\tline ${line}! !! $x "q" 'r' \\\t#`).join('\n');
    expect(await run(`cat > out <<'END'\n${body}\nEND`)).toMatchObject({
      state: 'done',
      exit_code: 0,
      output: '',
    });
    expect(readFileSync(join(tandem.home, 'out'), 'utf8')).toBe(`${body}\n`);
  },
);

test.each([...EDITORS, 'dash'] as const)(
  "pagers stay on for the person, and the agent's commands stay out of their history, in %s",
  async (kind) => {
    const { tandem, shell, run } = await openShared(kind, 'export PAGER=most');
    expect(await run('printenv PAGER GIT_PAGER')).toMatchObject({ output: 'cat\ncat' });
    await tandem.type(shell, `sh -c 'echo "[$PAGER,$GIT_PAGER]"'; history; echo li""sted\r`);
    expect(await tandem.shows(shell, 'listed')).toContain('[most,]');
    expect(await tandem.shows(shell, 'listed')).not.toContain('tandem_load');
  },
);

test.each([
  ['bash', 'PROMPT_COMMAND=\'echo "saw $?" >> ~/seen\''],
  ['zsh', 'precmd() { echo "saw $?" >> ~/seen }'],
  ['fish', 'function fish_prompt; echo "saw $status" >> ~/seen; printf "> "; end'],
] as const)("the user's own hooks still run, and see the command's status, in %s", async (kind, hook) => {
  const { tandem, run } = await openShared(kind, hook);
  await run("sh -c 'exit 9'");
  expect(readFileSync(join(tandem.home, 'seen'), 'utf8')).toMatch(/saw 9\n$/);
});

test.each([...EDITORS, 'dash'] as const)('Ctrl+C stops every line of a command, in %s', async (kind) => {
  const { tandem, shell, run } = await openShared(kind);
  const running = run(`sh -c 'echo start""ed; exec sleep 600'\necho never`);
  await tandem.shows(shell, 'started');
  await tandem.type(shell, '\x03');
  expect(await running).toMatchObject({
    state: 'done',
    exit_code: 130,
    output: expect.not.stringContaining('never'),
  });
});

test.each([...EDITORS, 'dash'] as const)('a command stopped by Ctrl+Z is no success, in %s', async (kind) => {
  const { run, call, wait } = await openShared(kind);
  await run(`sh -c 'echo started; exec sleep 600'`, { timeout_ms: 0 });
  await wait('pattern', { pattern: 'started' });
  await call('input', { keys: ['ctrl+z'] });
  expect(await wait('done')).toMatchObject({ state: 'done', exit_code: 148 });
  expect(await run('true')).toMatchObject({ state: 'done', exit_code: 0 });
});

test.each(EDITORS)("after an agent's command, Up recalls the person's own, in %s", async (kind) => {
  const { tandem, shell, run, wait, screen } = await openShared(kind);
  await wait('ready');
  await tandem.type(shell, 'echo mine\r');
  await wait('ready');
  await run('echo one');
  await run('echo two');
  await tandem.type(shell, '\x1b[A');
  await expect.poll(screen).toMatch(/\ntwo\n\$ echo mine$/);
});

test('asking bash for its draft does not cost the person their prompt', async () => {
  // The trap holds up the answer's end, so that the prompt is drawn again well after the answer has arrived.
  const profile = `set -T; trap '[[ \${FUNCNAME-} != __tandem_on_question ]] || sleep 0.03' RETURN`;
  const { run, call, wait, screen } = await openShared('bash', profile);
  await call('input', { text: 'echo one\r' });
  await wait('done');
  await run('echo two');
  expect(await screen()).toBe('$ echo one\none\n$ echo two\ntwo\n$');
});

test('keys that a command did not read neither spoil the next one nor repeat the last, in dash', async () => {
  const { run, call, wait, write } = await openShared('dash');
  await run('echo started; until [ -e go ]; do sleep 0.02; done', { timeout_ms: 0 });
  await wait('pattern', { pattern: 'started' });
  await call('input', { text: 'q' });
  write('go', '');
  await wait('done');
  expect(await run('echo next')).toMatchObject({ state: 'done', output: 'next' });
});

test.each([...EDITORS, 'dash'] as const)(
  'a command that has run cannot be run again, in %s',
  async (kind) => {
    const { run, call, wait } = await openShared(kind);
    await run('echo once');
    // This is what is left of a loading line when stray text spoils its start.
    await call('input', { text: 'eval "$__tandem_code"; echo end\r' });
    expect(await wait('done')).toMatchObject({ state: 'done', output: 'end' });
  },
);

test('a command that outlasts its time goes on, and wait picks it up, again and again', async () => {
  const { write, run, wait } = await openShared('bash');
  const slow = await run('echo begun; until [ -e go ]; do sleep 0.05; done; echo over; (exit 3)', {
    timeout_ms: 300,
  });
  expect(slow).toMatchObject({ state: 'running' });
  expect(slow).not.toHaveProperty('exit_code');
  expect(await run('echo second')).toMatchObject({ state: 'busy' });
  write('go', '');
  for (let round = 0; round < 2; round++) {
    expect(await wait('done')).toMatchObject({ state: 'done', exit_code: 3, output: 'begun\nover' });
  }
});

test('of many runs at once, each either runs whole or is busy', async () => {
  const { run, screen } = await openShared('bash');
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, index) => run(`sleep 0.05; echo ${index}`)),
  );
  const done = results.flatMap((result, index) => (result.state === 'done' ? [index] : []));
  expect(done.length).toBeGreaterThan(0);
  expect(results.map(({ state, output }) => (state === 'done' ? output : state))).toEqual(
    results.map((_, index) => (done.includes(index) ? String(index) : 'busy')),
  );
  expect((await screen()).match(/sleep/g)).toHaveLength(done.length);
});

test('with vim open, run is busy, names it, and types nothing', async () => {
  const { run, call, wait, screen } = await openShared('bash');
  expect(await run('vim -u NONE -N -n')).toMatchObject({ state: 'needs_input', foreground: 'vim' });
  const before = await screen();
  expect(await run('pwd')).toMatchObject({ state: 'busy', foreground: 'vim', output: '' });
  expect(await screen()).toBe(before);
  await call('input', { text: ':cq', keys: ['enter'] });
  expect(await wait('done')).toMatchObject({ state: 'done', exit_code: 1 });
});

test.each([
  ['bash', 'exec bash --norc', 'bash'],
  ['bash', 'export PS1 PROMPT_COMMAND; bash --norc', 'bash'],
  ['bash', 'dash', 'dash'],
  ['zsh', 'exec zsh -l', 'zsh'],
  ['fish', 'exec fish', 'fish'],
  ['dash', 'export PS1; dash', 'dash'],
] as const)(
  'in %s, `%s` is never a false done; input and wait still work, and a fresh shell is on offer',
  async (kind, command, foreground) => {
    const { tandem, pane, shell, agent, run, call, wait, state } = await openShared(kind);
    const lost = { state: 'unintegrated', foreground };
    expect(await run(command)).toMatchObject(lost);
    expect(await run('false')).toMatchObject(lost);
    expect(state().sharing).toMatchObject({ unintegrated: foreground });

    await call('input', { text: 'sleep 0.3; echo INNER; false\r' });
    expect(await wait('pattern', { pattern: 'INNER' })).toMatchObject({
      state: 'matched',
      output: expect.stringMatching(/^INNER/),
    });
    const after = await wait('done');
    expect(after).toMatchObject(lost);
    expect(after).not.toHaveProperty('exit_code');

    expect((await tandem.owner.post(`panes/${pane}/drawer`, { fresh: true })).shell_id).not.toBe(shell);
    expect(await agent.post('ptyshell/run', { command: 'false' })).toMatchObject({
      state: 'done',
      exit_code: 1,
    });
  },
);

test('leaving a nested shell brings the marks back', async () => {
  const { run, call, wait } = await openShared('bash');
  await run('dash');
  await call('input', { text: 'exit 4\r' });
  expect(await wait('done')).toMatchObject({ state: 'done', exit_code: 4 });
  expect(await run('echo home')).toMatchObject({ state: 'done', output: 'home' });
});

test.each([...EDITORS, 'dash', 'pwsh'] as const)(
  'a bare exit ends the shell, with its code, in %s',
  async (kind) => {
    const { run, wait } = await openShared(kind);
    expect(await run('exit 5')).toMatchObject({
      state: 'exited',
      exit_code: 5,
      offset: expect.any(Number),
    });
    expect(await run('true')).toMatchObject({ state: 'exited', exit_code: 5 });
    expect(await wait('exit')).toMatchObject({ state: 'exited', exit_code: 5 });
  },
);

test('closing the pane ends a run that is waiting', async () => {
  const { tandem, pane, shell, run } = await openShared('bash');
  const running = run('echo start""ed; sleep 600');
  await tandem.shows(shell, 'started');
  await tandem.owner.delete(`panes/${pane}`);
  expect(await running).toMatchObject({ state: 'exited' });
});

test('output longer than the log keeps its first 16 KiB and last 48 KiB', async () => {
  const { run } = await openShared('bash');
  const { output, truncated } = await run('seq 1500000', { timeout_ms: 80_000 });
  const [first, last] = output.split('\n[…]\n');
  const whole = Array.from({ length: 1_500_000 }, (_, index) => index + 1).join('\n');
  expect({ truncated, first, last }).toEqual({
    truncated: true,
    first: whole.slice(0, 16_384),
    last: whole.slice(-49_152),
  });
});

test('the start of a long output is let go once all the rest has left the log', async () => {
  const { run, tandem, shell } = await openShared('bash');
  for (const megabytes of [2, 9, 2]) await run(`head -c ${megabytes}000000 /dev/zero`);
  expect(tandem.shell(shell).commands.recent.map(({ head }) => head !== undefined)).toEqual([
    false,
    true,
    true,
  ]);
});

test("a background job's lines are not lost while commands are being sent", async () => {
  const { run, wait, screen } = await openShared('bash');
  await run('for n in $(seq 400); do echo "bg-$n."; sleep 0.001; done & JOB=$!');
  while ((await run('kill -0 $JOB 2>/dev/null')).exit_code === 0);
  await wait('quiet', { quiet_ms: 100 });
  expect(new Set((await screen()).match(/bg-\d+\./g)).size).toBe(400);
});

test.each([
  ['set -e', true],
  ['cd x && set -euo pipefail', true],
  ['set -u -e', true],
  ['set -o errexit', true],
  ['set -o pipefail -e', true],
  ['if x; then set -ex; fi', true],
  ['setopt err_exit', true],
  ['set +e', false],
  ['set -x', false],
  ['(set -e; make); cd out', false],
  ['echo \'set -e\'; echo "; set -e"', false],
  ['# set -e', false],
  ["cat > x <<'EOF'\nset -e\nEOF\ncd y", false],
  ['cat <<EOF\nEOF\nset -e', true],
  ['git reset -e', false],
])('whether %j sets errexit is %s', (command, expected) => {
  expect(setsErrexit(command)).toBe(expected);
});

test('a command meant for a folder that has gone is not run in another unasked', async () => {
  const { tandem, write } = await openShared('bash');
  write('gone/file', '');
  const agent = tandem.agent(await tandem.openPane({ view: 'agent', cwd: join(tandem.home, 'gone') }));
  rmSync(join(tandem.home, 'gone'), { recursive: true });
  await expect(agent.post('ptyshell/run', { command: 'pwd' })).rejects.toThrow(
    /409.*gone is gone.*did not run/,
  );
  expect(await agent.post('ptyshell/run', { command: 'pwd' })).toMatchObject({ output: tandem.home });
});
