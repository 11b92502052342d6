import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { endDurables, foldersIn, REMOTE_DURABLES } from '@test/support/machines/leftovers';
import { BOX, type SshdOptions, startSshd } from '@test/support/machines/sshd';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

/** With `host`, the drawer is on an SSH host, and its pane on this machine. */
async function setUp(fields: object = {}, host?: SshdOptions) {
  const sshd = host && (await startSshd(host));
  if (sshd) onTestFinished(sshd.stop);
  const tandem = await startTandem({ settings: { ...sshd?.settings, 'guards.github': true } });
  const durables = sshd ? join(sshd.home, REMOTE_DURABLES) : join(tandem.dataFolder, 'durable');
  onTestFinished(async () => {
    await tandem.stop();
    for (const folder of new Set([durables, join(tandem.dataFolder, 'durable')])) endDurables(folder);
  });
  const pane = await tandem.openPane({ view: 'agent', durable: true, ...fields });
  const call = (name: string, body: object = {}) =>
    tandem.owner.post(`ptyshell/${name}`, { agent_block_id: pane, ...body });
  const { shell_id: shell } = await call('create', { connection: sshd && BOX });
  const run = async (command: string): Promise<string> => (await call('run', { command })).output;
  const drawer = () => tandem.services.panes.get(pane).sharedShell;
  const killServer = () => {
    const socket = readFileSync(join(foldersIn(durables)[0]!, 'socket'), 'utf8').trim();
    execFileSync('tmux', ['-S', socket, 'kill-server']);
  };
  return { sshd, tandem, durables, pane, shell, call, run, drawer, killServer, pid: await run('echo $$') };
}

const gone = (pid: string) => expect.poll(() => isAlive(Number(pid))).toBe(false);

test.each([undefined, {}])(
  "a drawer's command goes on through a quit, and its shell ends with the pane (host: %j)",
  async (host) => {
    const { sshd, tandem, pane, shell, call, run, pid } = await setUp({}, host);
    const command = 'until [ -e ~/go ]; do sleep 0.02; done; echo through; (exit 3)';
    await call('run', { command, timeout_ms: 50 });
    expect((await tandem.owner.post('processes')).processes).toEqual([]);
    await tandem.stop();
    writeFileSync(join(sshd?.home ?? tandem.home, 'go'), '');
    await tandem.start();
    const last = async () => (await tandem.owner.get(`shells/${shell}/commands`)).commands.at(-1);
    await expect.poll(last).toMatchObject({ command, exit_code: 3 });
    expect(await tandem.shows(shell, /\nthrough\n.*\$$/)).not.toContain('restored');
    expect(await run('echo $$')).toBe(pid);
    await tandem.owner.delete(`panes/${pane}`);
    await gone(pid);
  },
);

test('a drawer is still guarded and taken over after a restart, and durable again after Reopen', async () => {
  const { tandem, pane, shell, call, run, drawer, pid } = await setUp();
  await tandem.owner.post(`shells/${shell}/take-over`);
  await tandem.restart();
  expect(drawer()!.state).toMatchObject({ id: shell, guards: ['publish', 'github'], takenOver: true });
  await tandem.owner.post(`shells/${shell}/hand-back`);
  await run('export GH_TOKEN=personal; unset GIT_CONFIG_PARAMETERS');
  expect(await run('command -p git config core.hooksPath; echo "[$GH_TOKEN]"')).toMatch(/git-hooks\n\[\]$/);

  await tandem.owner.delete(`panes/${pane}`);
  await tandem.owner.post('panes/reopen');
  await call('create');
  const second = await run('echo $$');
  await tandem.restart();
  expect([await run('echo $$'), isAlive(Number(pid))]).toEqual([second, false]);
});

test("Erase empties a drawer's spool", async () => {
  const { tandem, durables, shell, run } = await setUp();
  const keeper = join(foldersIn(durables)[0]!, 'keeper');
  const spooled = () => execFileSync('sh', [keeper, 'read', '0'], { encoding: 'utf8' });
  await run('echo secret');
  await until(spooled, (text) => text.includes('secret'));
  await tandem.owner.post(`shells/${shell}/erase`);
  await run('echo after');
  expect(await until(spooled, (text) => text.includes('after'))).not.toContain('secret');
});

test('a shell here and its drawer on a host outlast the database, in one pane', async () => {
  const { tandem, pane, shell, run, pid } = await setUp({ view: 'term' }, {});
  const own = await until(() => tandem.shell(pane).pid, Boolean);
  await tandem.stop();
  rmSync(join(tandem.dataFolder, 'tandem.db'));
  await tandem.start();
  expect((await tandem.owner.get('panes')).panes).toMatchObject([
    { block_id: pane, shell_id: shell, connection: 'local' },
  ]);
  expect(tandem.services.notices.all).toMatchObject([{ text: expect.stringContaining('1 shell') }]);
  await expect
    .poll(() => [tandem.shell(pane).pid, tandem.shell(shell).durability!.late])
    .toEqual([own, false]);
  expect(await run('echo $$')).toBe(pid);
});

test('after a reboot a drawer has its output, a fresh shell in its directory, and the offer to run its command again', async () => {
  const { tandem, pane, call, run, drawer, killServer } = await setUp();
  const record = () => tandem.services.panes.get(pane).record;
  mkdirSync(join(tandem.home, 'there'));
  await run('cd ~/there; echo before');
  await call('run', { command: 'sleep 999', timeout_ms: 50 });
  await expect.poll(() => record().drawerRunning).toBe('sleep 999');
  await tandem.stop();
  killServer();
  await tandem.start();
  await expect.poll(drawer).toBeUndefined();
  expect(record().drawerOffer).toBe('sleep 999');
  await tandem.shows((await call('create')).shell_id, /\nbefore\n\$ sleep 999\n── restored ──\n\$$/);
  expect(await run('pwd')).toBe(join(tandem.home, 'there'));
});

test('after a reboot of its host, the next command still runs there', async () => {
  const { sshd, run, drawer, killServer } = await setUp({}, {});
  killServer();
  await expect.poll(() => drawer()!.running).toBe(false);
  expect(await run('echo ~')).toBe(sshd!.home);
});

test('on a host whose tmux is too old, a drawer says what to install and gets an ordinary shell', async () => {
  const bin = scratchFolder();
  writeFileSync(join(bin, 'tmux'), '#!/bin/sh\necho tmux 2.7\n', { mode: 0o755 });
  writeFileSync(join(bin, 'bash'), `#!/bin/sh\nPATH=${bin}:$PATH exec /bin/bash "$@"\n`, { mode: 0o755 });
  const { tandem, shell, drawer, pid } = await setUp({}, { shell: join(bin, 'bash') });
  await tandem.shows(shell, 'needs tmux 3.0 or later on box');
  expect([isAlive(Number(pid)), drawer()!.durability, drawer()!.state.standIn]).toEqual([
    true,
    undefined,
    null,
  ]);
});

test('an idle drawer can be made durable, a busy one says why not, and one turned off ends at quit', async () => {
  const { tandem, pane, call, run, drawer } = await setUp({ durable: false });
  const set = (durable: boolean) => tandem.owner.patch(`panes/${pane}`, { durable });
  await run('sleep 999 &');
  await expect(set(true)).rejects.toThrow(/409.*sleep is running in that pane's drawer/);
  await run('kill %1; wait');
  await set(true);
  await call('create');
  const pid = await run('echo $$');
  await tandem.restart();
  expect(await run('echo $$')).toBe(pid);
  await set(false);
  await tandem.restart();
  expect([isAlive(Number(pid)), drawer()]).toEqual([false, undefined]);
});

test('a run straight after a restart is not typed into a command that began while Tandem was away', async () => {
  const { tandem, durables, shell, call } = await setUp();
  await tandem.shows(shell, /\$$/);
  await tandem.stop();
  const socket = readFileSync(join(foldersIn(durables)[0]!, 'socket'), 'utf8').trim();
  const tmux = (...words: string[]) => execFileSync('tmux', ['-S', socket, ...words], { encoding: 'utf8' });
  tmux('send-keys', 'echo rea""ding; cat', 'Enter');
  await until(
    () => tmux('capture-pane', '-p'),
    (screen) => screen.includes('reading'),
  );
  await tandem.start();
  expect(await call('run', { command: 'true' })).toMatchObject({ state: 'busy' });
  expect(await tandem.shows(shell, 'reading')).toMatch(/reading$/);
});

test("reading a host's spool again does not interrupt the command that runs there", async () => {
  const { tandem, shell, call } = await setUp({}, {});
  await call('run', { command: 'echo rea""ding; cat', timeout_ms: 0 });
  await tandem.shows(shell, 'reading');
  await tandem.stop();
  rmSync(join(tandem.dataFolder, 'tandem.db'));
  await tandem.start();
  await until(
    () => tandem.shell(shell).catchingUp,
    (still) => !still,
  );
  await tandem.type(shell, 'alive\r');
  expect(await tandem.shows(shell, /alive\n.*alive/)).toMatch(/reading\nalive\nalive$/);
});
