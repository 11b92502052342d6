import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseConnection } from '@shared/connection';
import { currentSystem, type Os } from '@system/system';
import { isAlive } from '@test/support/children';
import { startCluster } from '@test/support/machines/cluster';
import { livenessOf, startEngine } from '@test/support/machines/engine';
import { answerNext } from '@test/support/machines/on-box';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { KINDS } from '../kinds';

async function withContainer(options?: { bash: boolean }) {
  const engine = await startEngine();
  onTestFinished(async () => {
    await engine.stop();
  });
  const name = await engine.start(options);
  const tandem = await startTandem({ env: engine.env });
  const pane = await tandem.openPane({ view: 'agent' });
  return { engine, name, tandem, pane, agent: tandem.agent(pane), connection: `docker://${name}` };
}

test('an agent runs commands in a listed container unasked, resizes it, and Ctrl+P gets through', async () => {
  const { engine, tandem, agent, connection } = await withContainer();
  expect(await agent.get('conn/list')).toContainEqual({
    connection,
    kind: 'docker',
    status: 'disconnected',
    agent_can_use: true,
    detail: engine.image,
  });
  const { shell_id, shell } = await agent.post('ptyshell/create', {
    connection,
    cwd: '/usr',
    rows: 30,
    cols: 90,
  });
  const run = (command: string) => agent.post('ptyshell/run', { command });
  expect(shell).toBe('bash');
  expect(await run('echo $TERM; false')).toMatchObject({
    output: 'xterm-256color',
    exit_code: 1,
    cwd: '/usr',
  });
  await agent.post('ptyshell/resize', { shell_id, rows: 33, cols: 111 });
  expect(await run('until [ "$(stty size)" = "33 111" ]; do sleep 0.05; done')).toMatchObject({
    exit_code: 0,
  });
  await agent.post('ptyshell/input', { shell_id, text: 'echo mine\r' });
  await agent.post('ptyshell/wait', { shell_id, until: 'done' });
  await agent.post('ptyshell/input', { shell_id, keys: ['ctrl+p'] });
  await tandem.shows(shell_id, /\nmine\n.*echo mine$/);
});

test('a container with no bash gets sh, with exit codes', async () => {
  const { agent, connection } = await withContainer({ bash: false });
  expect((await agent.post('ptyshell/create', { connection })).shell).toBe('sh');
  expect(await agent.post('ptyshell/run', { command: 'echo ok; (exit 5)' })).toMatchObject({
    output: 'ok',
    exit_code: 5,
  });
});

test('closing a pane ends its shell inside the container, and so does the start after a crash', async () => {
  const { engine, name, tandem, pane, agent, connection } = await withContainer();
  await agent.post('ptyshell/create', { connection });
  const { output } = await agent.post('ptyshell/run', { command: '(setsid sleep 999 & echo $!); echo $$' });
  await tandem.owner.delete(`panes/${pane}`);
  for (const pid of output.split('\n'))
    await expect.poll(() => engine.exec(name, livenessOf(pid))).toBe('gone\n');

  const orphan = await engine.exec(
    name,
    'TANDEM_MARK=left-behind setsid sleep 999 >/dev/null 2>&1 & echo $!',
  );
  tandem.services.store.markers.add('left-behind', connection);
  await tandem.restart();
  await expect.poll(() => engine.exec(name, livenessOf(orphan.trim()))).toBe('gone\n');
});

test('when the container stops the terminal says why, and what is missing is named', async () => {
  const { engine, name, tandem, agent, connection } = await withContainer();
  const pane = await tandem.openPane({ connection, cols: 120 });
  await tandem.shows(pane, /[$#]$/);
  await engine.kill(name);
  await tandem.shows(pane, `The container ${name} has stopped, with exit code 137`);
  await expect.poll(() => tandem.services.state().panes[pane]!.status).toBe('failed');

  const refusal = async (client: typeof agent, path: string, wanted: string) => {
    const { status, body } = await client.send('POST', path, { view: 'term', connection: wanted });
    return `${status} ${body.error}`;
  };
  expect(await refusal(agent, 'ptyshell/create', connection)).toBe(
    `400 The container ${name} is not running; it is exited.`,
  );
  expect(await refusal(tandem.owner, 'panes', 'docker://none')).toBe(
    '400 Docker has no container named none.',
  );
  expect(await refusal(tandem.owner, 'panes', 'wsl://Ubuntu')).toBe(
    '400 connection: WSL exists only on Windows.',
  );
  expect(await refusal((await startTandem()).owner, 'panes', connection)).toMatch(
    /^400 The Docker engine cannot be reached \(.*no-engine/,
  );
  const bare = await startTandem({ env: { PATH: scratchFolder(), SHELL: '/bin/false' } });
  expect(await refusal(bare.owner, 'panes', 'podman://web')).toMatch(
    /^400 connection: podman is not installed/,
  );
});

test('a pod needs consent before kubectl is run at all, and any of its containers can then be used', async () => {
  const cluster = await startCluster();
  const PATH = `${process.env.TANDEM_TEST_KUBECTL_FOLDER}:/usr/bin:/bin`;
  const tandem = await startTandem({ env: { ...cluster.env, PATH } });
  writeFileSync(join(tandem.home, '.bash_profile'), `PATH=${PATH}\n`);
  const pane = await tandem.openPane({ view: 'agent' });
  const agent = tandem.agent(pane);
  const create = async (name: string, allow = true) => {
    const answer = agent.send('POST', 'ptyshell/create', {
      connection: `k8s://prod/${name}`,
      rows: 30,
      cols: 90,
    });
    await answerNext(tandem, { allow });
    return answer;
  };
  expect([(await create('web/app', false)).status, cluster.requests]).toEqual([403, []]);
  expect((await create('gone')).body.error).toBe('There is no pod gone in the namespace prod.');
  expect((await create('web/none')).body.error).toBe(
    'The pod web has no container none; it has app, side, proxy, debugger.',
  );
  expect((await create('web/debugger')).body).toMatchObject({ shell: 'bash' });
  const command = 'until [ "$(stty size)" = "30 90" ]; do sleep 0.05; done; echo $CONTAINER; (exit 2)';
  expect(await agent.post('ptyshell/run', { command })).toMatchObject({ output: 'debugger', exit_code: 2 });

  const ran = await tandem.services.connections.run(
    parseConnection('k8s://prod/web')!,
    'cat; echo $CONTAINER',
    {
      input: 'in ',
    },
  );
  expect(ran).toMatchObject({ code: 0, output: 'in app\n', errors: '' });

  const { output: pid } = await agent.post('ptyshell/run', { command: '(setsid sleep 999 & echo $!)' });
  await tandem.owner.delete(`panes/${pane}`);
  await expect.poll(() => isAlive(Number(pid))).toBe(false);
});

const toolsOn = (os: Os, output: string, { env = {}, code = 0 } = {}) => ({
  system: { ...currentSystem(), os, env },
  settings: () => ({ 'ssh.config': '' }),
  run: async () => ({ code, output, errors: '' }),
});

test("Podman's server is given keys for detaching, since it would take none to mean Ctrl+P", () => {
  const keys = (os: Os, env = {}) =>
    KINDS.podman.argv(
      parseConnection('podman://web')!,
      { script: '', tty: true },
      toolsOn(os, '', { env }),
    )[3];
  expect(keys('linux')).toBe('--detach-keys=');
  for (const given of [keys('macos'), keys('windows'), keys('linux', { CONTAINER_CONNECTION: 'box' })])
    expect(given).toMatch(/^--detach-keys=ctrl-@,/);
});

test('a Podman container that is not cleaned up yet has stopped, with its exit code', async () => {
  expect(
    await KINDS.podman.whyEnded!(parseConnection('podman://web')!, 1, toolsOn('linux', 'stopped 3 false\n')),
  ).toBe('The container web has stopped, with exit code 3.');
});

test('WSL lists its distros in UTF-16, and starts one in its own home', async () => {
  const remote = parseConnection('wsl://ubuntu-24.04')!;
  const utf16 = (text: string) => Buffer.from(text, 'utf16le').toString();
  const tools = toolsOn('windows', utf16('Ubuntu-24.04\r\nDebian\r\ndocker-desktop\r\n'));
  expect(await KINDS.wsl.find!(tools)).toEqual([
    { connection: 'wsl://Ubuntu-24.04' },
    { connection: 'wsl://Debian' },
  ]);
  expect(await KINDS.wsl.whyUnreachable!(remote, tools)).toBeUndefined();
  expect(await KINDS.wsl.whyUnreachable!(parseConnection('wsl://Arch')!, tools)).toEqual(
    'WSL has no distro named Arch; it has Ubuntu-24.04, Debian, docker-desktop.',
  );
  const absent = toolsOn('windows', utf16('The Windows Subsystem for Linux is not installed.'), { code: 1 });
  expect(await KINDS.wsl.find!(absent)).toEqual([]);
  expect(await KINDS.wsl.whyUnreachable!(remote, absent)).toMatch(/^WSL did not list its distros/);
  expect(KINDS.wsl.argv(remote, { script: 'S', tty: true }, tools).join(' ')).toBe(
    'wsl.exe --distribution ubuntu-24.04 --cd ~ --exec sh -c S',
  );
});
