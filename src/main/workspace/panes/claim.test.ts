import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { childPids } from '@test/support/children';
import { scratchFolder } from '@test/support/system/scratch';
import { PROMPT, startTandem } from '@test/support/tandem';

const SHARED_ROWS = `SELECT id FROM blocks WHERE kind = 'shared_shell' AND parent_id = ?`;

test('50 simultaneous claims by the drawer and agents give one shell, row and process, 20 times over', async () => {
  const tandem = await startTandem();
  for (let round = 1; round <= 20; round++) {
    const pane = await tandem.openPane({ view: 'agent' });
    const answers = await Promise.all(
      Array.from({ length: 50 }, (_, index) =>
        (index + round) % 2
          ? tandem.owner.post(`panes/${pane}/drawer`)
          : tandem.agent(pane).post('ptyshell/create'),
      ),
    );
    const ids = [...new Set(answers.map((answer) => answer.shell_id))];
    expect(ids).toHaveLength(1);
    expect(tandem.rows(SHARED_ROWS, pane)).toEqual([{ id: ids[0] }]);
    await tandem.shows(ids[0], PROMPT);
    expect(childPids()).toHaveLength(round);
  }
});

test('a failed spawn leaves no row, link, marker or process, and the next claim can succeed', async () => {
  const program = join(scratchFolder(), 'bash');
  const tandem = await startTandem({ env: { SHELL: program } });
  const pane = await tandem.openPane({ view: 'agent' });
  for (const answer of [
    await tandem.agent(pane).send('POST', 'ptyshell/create'),
    await tandem.owner.send('POST', `panes/${pane}/drawer`),
    await tandem.owner.send('POST', 'panes', { view: 'term' }),
  ]) {
    expect(answer).toMatchObject({ status: 500, body: { error: expect.stringContaining(program) } });
  }
  expect(tandem.rows('SELECT id FROM blocks')).toEqual([{ id: pane }]);
  expect(tandem.rows('SELECT * FROM markers')).toEqual([]);
  expect((await tandem.owner.get('panes')).panes).toMatchObject([{ shell_id: null }]);
  await expect.poll(childPids).toEqual([]);

  symlinkSync('/bin/bash', program);
  expect(await tandem.agent(pane).post('ptyshell/create')).toMatchObject({ shell: 'bash' });
});

test('after exit the old shell can still be read, and the next claim gives a fresh one under its output', async () => {
  const tandem = await startTandem();
  const { pane, shell, agent, ptyshell } = await tandem.openShared();
  await ptyshell('input', { text: 'echo $((6*7)); exit 3\r' });
  await expect.poll(() => ptyshell('status')).toEqual({ running: false, exit_code: 3 });
  expect((await ptyshell('read')).content).toContain('42');
  expect(await ptyshell('input', { text: 'x' })).toMatchObject({ written: false, reason: 'not_running' });
  expect(await ptyshell('resize', { rows: 9, cols: 9 })).toMatchObject({
    resized: false,
    reason: 'not_running',
  });
  expect(await tandem.type(shell, 'x')).toEqual({ written: false, reason: 'not_running' });

  const fresh = (await agent.post('ptyshell/create')).shell_id;
  expect(fresh).not.toBe(shell);
  expect(await tandem.shows(fresh, PROMPT)).toMatch(/42\nlogout\n── fresh shell ──\n\$$/);
  expect(tandem.rows(SHARED_ROWS, pane)).toEqual([{ id: fresh }]);
});

test('a shell left by an earlier run is replaced, under what it showed, even after two restarts', async () => {
  const tandem = await startTandem();
  const { pane, shell, agent, ptyshell } = await tandem.openShared();
  await ptyshell('input', { text: 'echo $((6*7))\r' });
  await tandem.shows(shell, '42');
  for (let restarts = 0; restarts < 2; restarts++) {
    await tandem.restart();
    expect(await ptyshell('status')).toEqual({ running: false });
    const fresh = (await agent.post('ptyshell/create')).shell_id;
    expect(fresh).not.toBe(shell);
    expect(await tandem.shows(fresh, PROMPT)).toMatch(/42\n[^]*restored ──\n\$$/);
    expect(tandem.rows(SHARED_ROWS, pane)).toEqual([{ id: fresh }]);
  }
});

test("the shared shell is $SHELL as a login shell, whatever is set for the user's own panes", async () => {
  const settings = { 'shell.program': '/bin/sh', 'shell.args': ['-c', 'echo mine; cat'] };
  const tandem = await startTandem({ settings });
  const pane = await tandem.openPane();
  expect(await tandem.shows(pane, 'mine')).toBe('mine');
  const { shell_id, shell } = await tandem.agent(pane).post('ptyshell/create');
  expect(shell).toBe('bash');
  await tandem.shows(shell_id, PROMPT);
  await tandem.type(shell_id, 'shopt -q login_shell; echo "login=$? $BASH"\r');
  expect(await tandem.shows(shell_id, /login=\d /)).toContain('login=0 /bin/bash');
});

test('a new shell is 25 by 200 unless told, and joining ignores size and directory', async () => {
  const tandem = await startTandem();
  const { shell, agent, ptyshell } = await tandem.openShared();
  expect(await agent.post('ptyshell/create', { rows: 9, cols: 50, cwd: '/missing' })).toEqual({
    shell_id: shell,
    shell: 'bash',
    connection: 'local',
    pane_title: 'Agent',
  });
  await ptyshell('input', { text: 'stty size\r' });
  expect(await tandem.shows(shell, /\d+ \d+/)).toContain('25 200');
  const told = await tandem.openShared({ rows: 9, cols: 50 });
  expect(await told.ptyshell('screen')).toMatchObject({ rows: 9, cols: 50 });
});

test("a shell starts in cwd, or in the pane's directory with a warning if cwd is no use", async () => {
  const tandem = await startTandem();
  const [own, other] = ['own', 'other 漢'].map((name) => join(tandem.home, name)) as [string, string];
  for (const folder of [own, other]) mkdirSync(folder);
  const start = async (cwd: string | undefined, beforeClaim = () => {}) => {
    const pane = await tandem.openPane({ view: 'agent', cwd: own });
    beforeClaim();
    const { shell_id, warning } = await tandem.agent(pane).post('ptyshell/create', { cwd });
    await tandem.shows(shell_id, PROMPT);
    await tandem.type(shell_id, 'pwd\r');
    return { cwd: (await tandem.shows(shell_id, /pwd\n.+\n\$$/)).split('\n')[1], warning };
  };
  expect(await start(undefined)).toEqual({ cwd: own });
  expect(await start(other)).toEqual({ cwd: other });
  expect(await start('~/other 漢')).toEqual({ cwd: other });
  for (const useless of ['.', '~/missing', '~/.bash_profile']) {
    expect(await start(useless)).toEqual({ cwd: own, warning: expect.stringMatching(/^cwd: /) });
  }
  expect(await start(undefined, () => rmSync(own, { recursive: true }))).toEqual({ cwd: tandem.home });
});

test('a connection that is not available never falls back to a local shell', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  const answer = await tandem.agent(pane).send('POST', 'ptyshell/create', { connection: 'two words' });
  expect(answer).toMatchObject({ status: 400, body: { error: expect.stringMatching(/^connection: /) } });
  expect(tandem.rows(SHARED_ROWS, pane)).toEqual([]);
});
