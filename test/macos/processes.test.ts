// Real shells and processes, seen through a stand-in for Apple's `ps`, which hides their environments.
import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { markedScript } from '@main/machines/connections/remote-processes';
import { remoteShell } from '@main/machines/connections/remote-shell';
import { candidates } from '@main/workspace/jobs/marked';
import { parseConnection } from '@shared/connection';
import { listProcesses } from '@system/processes/table';
import { isAlive } from '@test/support/children';
import { foldersIn } from '@test/support/machines/leftovers';
import { macTools, startOnMac } from '@test/support/macos/on-mac';
import { withoutProc } from '@test/support/macos/tools';
import { startTerminal } from '@test/support/pty/terminal';
import { scratchFolder } from '@test/support/system/scratch';
import { PROMPT, type TestTandem } from '@test/support/tandem';

const NOHUP = '(nohup sleep 997 >/dev/null 2>&1 & echo pid $! .)';

const gone = (pid: number) => expect.poll(() => isAlive(pid)).toBe(false);

function watch(text: string): number {
  const pid = Number(/pid (\d+) ?\./.exec(text)![1]);
  onTestFinished(() => {
    if (isAlive(pid)) process.kill(pid);
  });
  return pid;
}

/** Leaves a `sleep` in the pane that has no parent there, and waits until Tandem has stored its pid. */
async function leaveSleeper(tandem: TestTandem, pane: string): Promise<number> {
  await tandem.shows(pane, PROMPT);
  await tandem.type(pane, `${NOHUP}\r`);
  const pid = watch(await tandem.shows(pane, /pid \d+ ?\./));
  await expect.poll(() => tandem.rows('SELECT seen FROM markers')[0].seen).toContain(`${pid}@`);
  return pid;
}

const running = async (tandem: TestTandem, pane: string) =>
  (await tandem.owner.post('processes', { block_ids: [pane] })).processes.map(({ command }: any) =>
    basename(command),
  );

test('a durable pane lists what it runs, also after a restart, and ends that when it closes', async () => {
  const tandem = await startOnMac();
  const pane = await tandem.openPane({ durable: true });
  const sleeper = await leaveSleeper(tandem, pane);
  await tandem.type(pane, 'sleep 996\r');
  await expect.poll(() => running(tandem, pane)).toEqual(expect.arrayContaining(['sleep 996', 'sleep 997']));
  await tandem.stop();
  await tandem.start();
  expect(isAlive(sleeper)).toBe(true);
  await expect.poll(() => running(tandem, pane)).toHaveLength(2);
  await tandem.owner.send('DELETE', `panes/${pane}`);
  await gone(sleeper);
});

test('what has lost its shell and its terminal is still its pane’s, and ends with it', async () => {
  const tandem = await startOnMac();
  const pane = await tandem.openPane();
  const sleeper = await leaveSleeper(tandem, pane);
  process.kill(tandem.shell(pane).pid!, 'SIGKILL');
  await expect.poll(() => tandem.shell(pane).running).toBe(false);
  expect(await running(tandem, pane)).toEqual(['sleep 997']);
  await tandem.owner.send('DELETE', `panes/${pane}`);
  await gone(sleeper);
});

test('after a crash, an orphan is known by its pid and start time, and a newer process with such a pid is not', async () => {
  const tandem = await startOnMac();
  const [orphan, stranger] = [1, 2].map(() => spawn('sleep', ['995'], { detached: true }));
  onTestFinished(() => [orphan, stranger].forEach((child) => child!.kill()));
  const table = await listProcesses(tandem.options.system);
  const [first, second] = [orphan, stranger].map((child) => table.find(({ pid }) => pid === child!.pid)!);
  expect(first).toMatchObject({ hidden: true, marker: undefined });
  const { markers } = tandem.services.store;
  markers.add('crashed', 'local');
  markers.setSightings('crashed', [
    `${first!.pid}@${first!.started}`,
    `${second!.pid}@${second!.started - 1000}`,
  ]);
  await tandem.restart();
  await tandem.services.shells.processTrees.orphansEnded;
  expect([isAlive(first!.pid), isAlive(second!.pid)]).toEqual([false, true]);
});

test('a job goes on while a program that its shell left behind runs, and Stop ends that', async () => {
  const tandem = await startOnMac();
  const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
  const { shell_id } = await agent.post('shell/create', { cmd: NOHUP });
  const { output } = await agent.post('shell/wait', { shell_id, until: 'pattern', pattern: 'pid \\d+' });
  const sleeper = watch(output);
  const waited = await agent.post('shell/wait', { shell_id, until: 'done', timeout_ms: 300 });
  expect(waited.state).toBe('running');
  await agent.post('shell/stop', { shell_id });
  await gone(sleeper);
});

test('a provider’s background command is found though it is all Apple’s programs', async () => {
  const { options } = await startOnMac();
  const script = `require('child_process').spawn('sh', ['-c', 'echo "pid $$."; exec sleep 994'], { detached: true, stdio: 'inherit' })`;
  const provider = startTerminal(process.execPath, ['-e', script], {
    env: { PATH: '/usr/bin:/bin', ELECTRON_RUN_AS_NODE: '1', TANDEM_MARK: 'provider' },
  });
  const job = watch((await provider.shows(/pid \d+ ?\./))[0]);
  const table = await listProcesses(options.system);
  const found = candidates(options.system, table, 'provider', new Set([provider.transport.pid!]));
  expect(found).toMatchObject([{ id: job, orphaned: false }]);
});

test('on a host that is a Mac, a shell’s processes are listed, and ended after the shell has gone', async () => {
  const env = { PATH: macTools(), HOME: scratchFolder(), SHELL: '/bin/sh' };
  const place = { connection: parseConnection('box')!, cwd: undefined };
  const { script } = remoteShell(place, { program: 'own', marker: 'far', hooks: false });
  const shell = startTerminal('/bin/sh', ['-c', withoutProc(script)], { env });
  const ask = (verb: string) =>
    String(execFileSync('/bin/sh', { input: withoutProc(markedScript(verb, ['other', 'far'], [])), env }));
  shell.type(`${NOHUP}\r`);
  const sleeper = watch((await shell.shows(/pid \d+ ?\./))[0]);
  await expect.poll(() => ask('list')).toBe(`process ${sleeper} sleep\tsleep 997\n`);
  shell.transport.close();
  await expect.poll(() => readFileSync(`/proc/${sleeper}/stat`, 'utf8').split(' ')[6]).toBe('0');
  ask('end');
  await gone(sleeper);
  expect(readdirSync(join(env.HOME, '.local/state/tandem/marked'))).toEqual([]);
});

test('with no /proc, the keeper finds a server that has lost its socket', async () => {
  const tandem = await startOnMac();
  await tandem.shows(await tandem.openPane({ durable: true }), PROMPT);
  await tandem.stop();
  const [folder = ''] = foldersIn(join(tandem.dataFolder, 'durable'));
  const keeper = readFileSync(join(folder, 'keeper'), 'utf8');
  const socket = readFileSync(join(folder, 'socket'), 'utf8').trim();
  rmSync(socket);
  const { env } = tandem.options.system;
  execFileSync('/bin/sh', ['-c', withoutProc(keeper), join(folder, 'keeper'), 'revive', keeper], { env });
  await expect.poll(() => readdirSync(join(socket, '..'))).toContain(basename(socket));
});
