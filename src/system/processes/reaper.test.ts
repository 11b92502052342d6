import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_SPARED } from '@shared/settings/spared';
import { system, PLAIN_ENV, startTerminal } from '@test/support/pty/terminal';
import { scratchFolder } from '@test/support/system/scratch';
import { MARKER_VARIABLE } from './marker';
import { Reaper } from './reaper';
import { listProcesses } from './table';

const reaper = new Reaper(system, () => DEFAULT_SPARED);

/** `perl job NAME CODE` runs the code, announces itself and stays. `setsid` is in Perl because macOS has none. */
const JOB = `
  use POSIX; use IO::Socket::INET; $| = 1; eval $ARGV[1]; die $@ if $@;
  print "$ARGV[0] is $$ $port.\\n"; sleep 600 while 1;`;
const LISTEN = '$s = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1); $port = $s->sockport';
const DETACH = 'fork and exit; setsid';

async function running(...pids: number[]) {
  const table = await listProcesses(system);
  return pids.filter((pid) => table.some((info) => info.pid === pid));
}

function startShell() {
  const [cwd, marker] = [scratchFolder(), randomUUID()];
  writeFileSync(join(cwd, 'job'), JOB);
  const env = { ...PLAIN_ENV, HOME: cwd, [MARKER_VARIABLE]: marker };
  const terminal = startTerminal('bash', ['--norc'], { cwd, env });
  const owner = { marker, pid: terminal.transport.pid };
  return {
    ...terminal,
    cwd,
    owner,
    /** Types a command, and waits for the process that announces itself under the name. */
    async start(name: string, command: string) {
      terminal.type(`${command}\r`);
      const [, pid, port] = (await terminal.shows(new RegExp(`${name} is (\\d+) ?(\\d*)\\.`))).map(Number);
      onTestFinished(async () => {
        for (const left of await running(pid!)) system.signal(left, 'SIGKILL');
      });
      return { pid: pid!, port: port! };
    },
    close(options?: { keep: number[] }) {
      const ended = reaper.end([owner], options);
      terminal.transport.close();
      return ended;
    },
  };
}

function listenOn(port: number) {
  return new Promise((resolve, reject) => {
    const server = createServer().on('error', reject);
    server.listen(port, '127.0.0.1', () => server.close(resolve));
  });
}

test('servers under nohup and setsid end and free their ports, while tmux and ssh-agent are left alone', async () => {
  const shell = startShell();
  writeFileSync(join(shell.cwd, 'nohup.sh'), `(nohup perl job first '${LISTEN}' | cat) &`);
  writeFileSync(join(shell.cwd, 'setsid.sh'), `perl job second '${DETACH}; ${LISTEN}'`);
  const servers = [await shell.start('first', 'sh nohup.sh'), await shell.start('second', 'sh setsid.sh')];
  const tmux = 'tmux -S ./tmux -f /dev/null';
  const spared = [
    await shell.start('tmux', `${tmux} new -d -P -F 'tmux is #{pid}.' 'exec sleep 600'`),
    await shell.start('pane', `${tmux} display -p 'pane is #{pane_pid}.'`),
    await shell.start('agent', 'eval "$(ssh-agent -s -a ./agent)"; echo "agent is $SSH_AGENT_PID."'),
  ].map(({ pid }) => pid);

  const listed = await reaper.list([shell.owner]);
  expect(listed.filter(({ name }) => name === 'perl')).toMatchObject(
    servers.map(({ pid }) => ({ pid, detached: true, marker: shell.owner.marker })),
  );
  expect(listed.filter(({ pid }) => [shell.owner.pid, ...spared].includes(pid))).toEqual([]);

  await shell.close();
  for (const { port } of servers) await listenOn(port);
  expect(await running(shell.owner.pid, ...servers.map(({ pid }) => pid), ...spared)).toEqual(spared);
});

test('a job with a cleared environment is found by its session, or by descent, despite the hang-up', async () => {
  const shell = startShell();
  const orphan = await shell.start('orphan', `env -i perl job orphan '$SIG{HUP} = "IGNORE"; fork and exit'`);
  const child = await shell.start('child', `env -i perl job child 'fork and sleep 600; setsid'`);
  await shell.close();
  expect(await running(orphan.pid, child.pid)).toEqual([]);
});

test('ordinary jobs are not detached, and are counted with their shell even when stopped', async () => {
  const shell = startShell();
  const job = await shell.start('job', 'perl job job &');
  system.signal(job.pid, 'SIGSTOP');
  expect(await reaper.list([shell.owner])).toEqual([
    {
      pid: job.pid,
      group: job.pid,
      name: 'perl',
      command: 'perl job job',
      marker: shell.owner.marker,
      detached: false,
    },
  ]);
  expect(await reaper.end([shell.owner])).toBe(2);
  expect((await shell.exited).code).toBe(129);
});

test('a kept process stays with its descendants, and another shell is untouched', async () => {
  const [shell, other] = [startShell(), startShell()];
  const kept = await shell.start('kept', `perl job kept '${DETACH}; fork or $ARGV[0] = "worker"'`);
  const worker = await shell.start('worker', '');
  const rest = await shell.start('rest', `perl job rest '${DETACH}'`);
  await shell.close({ keep: [kept.pid] });
  const staying = [kept.pid, worker.pid, other.owner.pid];
  expect(await running(rest.pid, ...staying)).toEqual(staying);
});

test('after a crash, orphans of several shells are found by their markers alone', async () => {
  const shells = [startShell(), startShell()];
  const orphans: number[] = [];
  for (const shell of shells) {
    orphans.push((await shell.start('orphan', `perl job orphan '${DETACH}'`)).pid);
    system.signal(shell.owner.pid, 'SIGKILL');
    await shell.exited;
  }
  expect(await reaper.end([{ marker: randomUUID() }])).toBe(0);
  expect(await reaper.end(shells.map(({ owner: { marker } }) => ({ marker })))).toBe(2);
  expect(await running(...orphans)).toEqual([]);
});

test('a server that reloads on hang-up is asked to end, and one that refuses is killed with its new child', async () => {
  const shell = startShell();
  const note = (text: string) => `open F, ">>notes"; print F "${text} "; close F`;
  const handlers = `$SIG{HUP} = sub { ${note('reload')} }; $SIG{TERM} = sub { ${note('stop')}; fork }`;
  await shell.start('stubborn', `perl job stubborn '${DETACH}; ${handlers}'`);
  await shell.close();
  expect(readFileSync(join(shell.cwd, 'notes'), 'utf8')).toBe('reload stop ');
  expect(await reaper.list([{ marker: shell.owner.marker }])).toEqual([]);
});

test.each([
  ['becoming another program', 'env env sleep 600 &'],
  ['forking', `perl -e 'fork and exit for 1, 2; sleep 600' &`],
])('a daemon that is still %s when its command exits is ended', async (_, script) => {
  const markers = Array.from({ length: 12 }, () => randomUUID());
  for (const marker of markers) {
    const env = { ...PLAIN_ENV, [MARKER_VARIABLE]: marker };
    await once(spawn('bash', ['-c', script], { env, detached: true, stdio: 'ignore' }), 'exit');
    await reaper.end([{ marker }]);
  }
  const left = await reaper.list(markers.map((marker) => ({ marker })));
  for (const { pid } of left) system.signal(pid, 'SIGKILL');
  expect(left).toEqual([]);
});
