import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { system, startTerminal } from '@test/support/pty/terminal';
import { fakeSystem } from '@test/support/system/fake-system';
import { scratchFolder } from '@test/support/system/scratch';
import { currentDirectory, foregroundProcess, terminalMode } from './inspect';

test('the directory follows cd, and is unknown once removed', async () => {
  const folder = join(scratchFolder(), 'a b');
  mkdirSync(folder);
  const { transport, type } = startTerminal('dash');
  type(`cd '${folder}'\r`);
  await expect.poll(() => currentDirectory(system, transport.pid)).toBe(folder);
  rmdirSync(folder);
  expect(await currentDirectory(system, transport.pid)).toBeUndefined();
});

test('the foreground is the shell, then its job, also when a pipeline has lost its leader', async () => {
  const { transport, type } = startTerminal('dash');
  const foreground = () => foregroundProcess(system, transport.pid);
  await expect.poll(foreground).toMatchObject({ pid: transport.pid, name: 'dash' });
  type('sleep 600\r');
  await expect.poll(foreground).toMatchObject({ name: 'sleep', argv: ['sleep', '600'] });
  type('\x03');
  await expect.poll(foreground).toMatchObject({ pid: transport.pid });
  type('true | sleep 601\r');
  await expect.poll(foreground).toMatchObject({ argv: ['sleep', '601'] });
});

test('the mode shows a password prompt and a raw reader', async () => {
  const { transport, type } = startTerminal('sh', ['-c', 'read a; stty -echo; read a; stty raw; read a']);
  const mode = () => terminalMode(system, transport.device!);
  expect(await mode()).toEqual({ echo: true, canonical: true });
  type('\r');
  await expect.poll(mode).toEqual({ echo: false, canonical: true });
  type('\r');
  await expect.poll(mode).toEqual({ echo: false, canonical: false });
});

test('nothing is known about a shell that has gone, or on a stand-in for Windows', async () => {
  const { transport, exited } = startTerminal('true');
  await exited;
  for (const machine of [system, fakeSystem('windows')]) {
    expect(await currentDirectory(machine, transport.pid)).toBeUndefined();
    expect(await foregroundProcess(machine, transport.pid)).toBeUndefined();
    expect(await terminalMode(machine, join(scratchFolder(), 'gone'))).toBeUndefined();
  }
});

test('a stand-in for macOS is asked through ps, lsof and stty -f', async () => {
  const answers = {
    'tpgid=': '  300\n',
    'pid=,state=,comm=': '  300 S+   /usr/bin/vim\n',
    'command=': 'vim notes\n',
    '-Fn': 'p200\nfcwd\nn/Users/ada\n',
    '-f': 'lflags: icanon isig iexten -echo echoe\n',
  };
  const run = async (_: string, args: readonly string[]) =>
    Object.entries(answers).find(([flag]) => args.includes(flag))![1];
  const mac = fakeSystem('macos', { run });
  expect(await foregroundProcess(mac, 200)).toEqual({ pid: 300, name: 'vim', argv: ['vim', 'notes'] });
  expect(await currentDirectory(mac, 200)).toBe('/Users/ada');
  expect(await terminalMode(mac, '/dev/ttys001')).toEqual({ echo: false, canonical: true });
});
