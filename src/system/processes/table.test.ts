// The macOS and Windows listings are stand-ins, written in the tools' formats rather than recorded.
import { expect, test } from 'vitest';
import { system, startTerminal } from '@test/support/pty/terminal';
import { fakeSystem } from '@test/support/system/fake-system';
import { parseArgv, parseMarker, parseStat } from './linux';
import { Reaper } from './reaper';
import { listProcesses, tiedToShells } from './table';

test('the real table has this process and no zombie', async () => {
  // The pipe closes as the child exits, and nothing collects it.
  const script = '$| = 1; pipe R, W; $child = fork or exit; close W; <R>; print "child $child."; sleep 600';
  const zombie = Number((await startTerminal('perl', ['-e', script]).shows(/child (\d+)\./))[1]);
  const find = async (pid: number) => (await listProcesses(system)).find((info) => info.pid === pid);
  expect(await find(process.pid)).toMatchObject({ parent: process.ppid });
  await expect.poll(() => find(zombie)).toBeUndefined();
});

test('a process that becomes another program of the same name has the marker of its new environment', async () => {
  const script = `$| = 1; print "as $ENV{TANDEM_MARK}."; <STDIN>; $ENV{TANDEM_MARK} = 'two'; exec 'perl', '-e', $ARGV[0], $ARGV[0]`;
  const terminal = startTerminal('env', ['TANDEM_MARK=one', 'perl', '-e', script, script]);
  for (const marker of ['one', 'two']) {
    await terminal.shows(new RegExp(`as ${marker}`));
    expect((await listProcesses(system)).find(({ pid }) => pid === terminal.transport.pid)).toMatchObject({
      marker,
    });
    terminal.type('\r');
  }
});

test('a process that keeps becoming another program is never listed without its marker', async () => {
  const script = 'exec /bin/sh -c "$0" "$0"';
  const terminal = startTerminal('env', ['TANDEM_MARK=one', 'sh', '-c', `echo ready; ${script}`, script]);
  await terminal.shows(/ready/);
  for (let count = 0; count < 40; count++) {
    const table = await listProcesses(system, { commands: false });
    expect(table.find(({ pid }) => pid === terminal.transport.pid)).toMatchObject({ marker: 'one' });
  }
});

test('Linux’s files are parsed whatever a process calls itself', () => {
  const stat =
    '42 (a) S (b) S 7 40 30 34816 41 4194304 0 0 0 0 0 0 0 0 20 0 1 0 555 0 0 0 0 0 0 0 0 0 0 5 0 0 0 0 17 1 0 0 0 0 0 1 2 3 4 5 600 700 0\n';
  expect(parseStat(stat)).toEqual({
    pid: 42,
    name: 'a) S (b',
    parent: 7,
    group: 40,
    session: 30,
    hasTerminal: true,
    foreground: 41,
    isProgram: true,
    started: 555,
    ignoresHangup: true,
    environmentAt: '600-700',
    isLoading: true,
  });
  expect(parseStat('')).toBeUndefined();
  expect(parseMarker('OLD_TANDEM_MARK=no\0TANDEM_MARK=a=b\0')).toBe('a=b');
  expect(parseArgv('a\0\0b c\0\0\0')).toEqual(['a', '', 'b c']);
});

test('on a stand-in for macOS, sessions come from terminals and markers from environments', async () => {
  const rows = `
  200   100   200 Ss   ttys001  Mon Mar  2 10:00:00 2026     -zsh
  201     1   201 S+   ttys001  Mon Mar  2 10:00:01 2026     /usr/bin/grep
  202     1   202 S    ??       Mon Mar  2 10:00:02 2026     /Applications/A B.app/Contents/MacOS/A B
  203   200   203 Z    ttys001  Mon Mar  2 10:00:03 2026     (sh)`;
  const commands = '  200 -zsh\n  201 grep TANDEM_MARK=m\n  202 A B\n';
  const environments =
    '  200 -zsh TANDEM_MARK=m A=b\n  201 grep TANDEM_MARK=m A=b\n  202 A B TANDEM_MARK=n\n';
  const ps = (_: string, args: readonly string[]) =>
    args.includes('-E') ? environments : args.includes('pid=,command=') ? commands : rows;
  const mac = fakeSystem('macos', { run: async (file, args) => ps(file, args), runNow: ps });
  expect(await listProcesses(mac)).toMatchObject([
    { pid: 200, name: 'zsh', command: '-zsh', session: 200, marker: 'm' },
    { pid: 201, name: 'grep', session: 200, marker: undefined },
    { pid: 202, name: 'A B', session: undefined, marker: 'n', hasTerminal: false },
  ]);
  expect(tiedToShells(mac, [200]).get(201)).toBe(200);
});

test('on a stand-in for Windows, descendants of a closed shell are killed, but not older namesakes', async () => {
  let rows = (
    [
      [50, 200, 'explorer.exe', 1],
      [100, 50, 'Tandem.exe', 2],
      [60, 200, 'older.exe', 1],
      [201, 200, 'node.exe', 4],
      [202, 201, 'esbuild.exe', 5],
      [70, 201, 'older.exe', 3],
      [203, 200, 'Code.exe', 6],
    ] as const
  ).map(([ProcessId, ParentProcessId, Name, Started]) => ({
    ProcessId,
    ParentProcessId,
    Name,
    Started,
    CommandLine: null,
  }));
  const sent: unknown[] = [];
  const windows = fakeSystem('windows', {
    run: async () => JSON.stringify(rows),
    signal(pid, signal) {
      const exists = rows.some((row) => row.ProcessId === pid);
      if (signal === 0) return exists;
      sent.push([pid, signal]);
      rows = rows.filter((row) => row.ProcessId !== pid);
      return exists;
    },
  });
  expect(await new Reaper(windows, () => ['code']).end([{ marker: 'm', pid: 200 }])).toBe(2);
  expect(sent).toEqual([
    [201, 'SIGKILL'],
    [202, 'SIGKILL'],
  ]);
});
