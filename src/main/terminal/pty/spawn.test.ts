import { spawnSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { closeSync, fstatSync, openSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withoutDescriptors } from '@system/descriptors';
import { shellEnvironment } from '@system/environment';
import { currentSystem } from '@system/system';
import { system, startTerminal } from '@test/support/pty/terminal';
import { scratchFolder } from '@test/support/system/scratch';
import { INPUT_QUEUE_BYTES } from '../input/queue';
import { type PtyRequest, SpawnError } from './request';

const sh = (script: string) => startTerminal('sh', ['-c', script]);

describe('output', () => {
  test('every byte comes before the exit, 100 times over, with a busy reader', async () => {
    const work = Buffer.alloc(200_000);
    const onBytes = () => void createHash('sha256').update(work).digest();
    for (let round = 0; round < 20; round++) {
      const runs = Array.from({ length: 5 }, () =>
        startTerminal('head', ['-c', '100000', '/dev/zero'], { onBytes }),
      );
      for (const { code, output } of await Promise.all(runs.map((run) => run.exited))) {
        expect([code, output.length]).toEqual([0, 100_000]);
      }
    }
  });

  test('bytes arrive unchanged and in order, valid UTF-8 or not', async () => {
    const [file, bytes] = [join(scratchFolder(), 'noise'), randomBytes(500_000)];
    writeFileSync(file, bytes);
    const { output } = await startTerminal('sh', ['-c', 'stty raw; cat "$0"', file]).exited;
    expect(output.equals(bytes)).toBe(true);
  });

  test('a process that closed its streams is not hung up on, and can still ask on /dev/tty', async () => {
    const terminal = sh('exec <&- >&- 2>&-; sleep 0.1; echo question >/dev/tty; read a </dev/tty; exit $a');
    await terminal.shows(/question/);
    terminal.type('7\r');
    expect((await terminal.exited).code).toBe(7);
  });
});

describe('input', () => {
  test('1 MB reaches a slow raw-mode reader whole', async () => {
    const reader = `
      use Digest::SHA; system 'stty raw -echo'; $| = 1; print 'ready'; $sum = Digest::SHA->new(256);
      while ($total < 1e6) { $total += sysread STDIN, $part, 2000; $sum->add($part); select undef, undef, undef, 0.001 }
      print $sum->hexdigest`;
    const terminal = startTerminal('perl', ['-e', reader]);
    await terminal.shows(/ready/);
    const paste = randomBytes(1e6);
    for (let at = 0; at < paste.length; at += 70_001) {
      expect(terminal.transport.input.write(paste.subarray(at, at + 70_001))).toBe(true);
    }
    expect(String((await terminal.exited).output)).toBe(
      `ready${createHash('sha256').update(paste).digest('hex')}`,
    );
  });

  test('input beyond the limit is refused until what waits is discarded', async () => {
    const { transport, shows } = sh('stty raw -echo; echo ready; exec sleep 600');
    await shows(/ready/);
    expect(transport.input.write(Buffer.alloc(INPUT_QUEUE_BYTES))).toBe(true);
    expect(transport.input.write(Buffer.alloc(1e6))).toBe(false);
    transport.input.discard();
    expect(transport.input.write(Buffer.alloc(1e6))).toBe(true);
  });

  test('Backspace erases the whole of é in cat', async () => {
    const terminal = sh('stty -echo; echo ready; exec cat');
    await terminal.shows(/ready/);
    terminal.type('aé\x7fb\r\x04');
    expect((await terminal.exited).output).toEqual(Buffer.from('ready\r\nab\r\n'));
  });

  test('zsh echoes 가나다 whole when the app has no LANG', async () => {
    const env = shellEnvironment(currentSystem({ PATH: process.env.PATH, HOME: scratchFolder() }));
    const terminal = startTerminal('zsh', ['-f'], { env });
    await terminal.shows(/\x1b\[\?2004h/);
    terminal.type('word=가나다; echo length ${#word}\r');
    await terminal.shows(/가나다.*length 3/s);
  });
});

describe('the end', () => {
  test.each([
    ['exit 3', 3],
    ['kill -TERM $$', 143],
    ['kill -KILL $$', 137],
  ])('`%s` gives %i', async (script, code) => {
    expect((await sh(script).exited).code).toBe(code);
  });

  test('closing hangs up', async () => {
    const terminal = sh('echo ready; exec sleep 600');
    await terminal.shows(/ready/);
    terminal.transport.close();
    expect((await terminal.exited).code).toBe(129);
  });

  test('closing at once ends a process that may not have its terminal yet', async () => {
    const terminal = startTerminal('sleep', ['600']);
    terminal.transport.close();
    // The child exits with 1 when the terminal is gone before it could attach to it.
    expect([129, 1]).toContain((await terminal.exited).code);
  });

  test.each(['sleep 600', 'yes'])('the exit is reported while `%s` keeps the terminal open', async (job) => {
    const file = join(scratchFolder(), 'go');
    const terminal = startTerminal('sh', [
      '-c',
      `trap "" HUP; mkfifo "$0"; (read go <"$0"; exec ${job}) & echo "job $!."; read a; echo >"$0"; exit 4`,
      file,
    ]);
    const pid = Number((await terminal.shows(/job (\d+)\./))[1]);
    onTestFinished(() => void system.signal(pid, 'SIGKILL'));
    terminal.type('\r');
    expect((await terminal.exited).code).toBe(4);
  });

  test('a resize reaches the process', async () => {
    const terminal = sh('read a; stty size');
    terminal.transport.resize({ rows: 31, cols: 97 });
    terminal.type('\r');
    await terminal.shows(/31 97/);
  });

  test('after the exit nothing touches the file that has the descriptor’s number', async () => {
    const terminal = sh('stty raw -echo; echo ready; head -c 1');
    await terminal.shows(/ready/);
    terminal.transport.input.write(Buffer.alloc(1e6, 'x'));
    await terminal.exited;
    const file = join(scratchFolder(), 'next');
    const descriptors = Array.from({ length: 8 }, () => openSync(file, 'a'));
    onTestFinished(() => descriptors.forEach((descriptor) => closeSync(descriptor)));
    expect(terminal.type('late')).toBe(false);
    terminal.transport.resize({ rows: 5, cols: 5 });
    terminal.transport.close();
    await sh('true').exited;
    expect(fstatSync(descriptors[0]!).size).toBe(0);
  });
});

describe('descriptors', () => {
  test('their number returns to where it began', async () => {
    const count = () => readdirSync('/dev/fd').length;
    await sh('true').exited;
    const before = count();
    for (let round = 0; round < 10; round++) {
      const [closed, ended] = [startTerminal('cat'), sh('echo done')];
      closed.transport.close();
      await Promise.all([closed.exited, ended.exited]);
    }
    await expect.poll(count).toBeLessThanOrEqual(before);
  });

  test('no later child inherits a terminal', async () => {
    startTerminal('cat');
    const probe = ['-MPOSIX', '-e', 'print "terminals: ", scalar grep { isatty($_) } 3..255'];
    await startTerminal('perl', probe).shows(/terminals: 0/);
    const child = withoutDescriptors(['ignore', 'pipe', 'pipe'], (stdio) =>
      spawnSync('perl', probe, { stdio }),
    );
    expect(String(child.stdout)).toBe('terminals: 0');
  });
});

describe('a program that cannot start', () => {
  const refusal = (request: Partial<PtyRequest>) => {
    try {
      startTerminal('sh', [], request);
    } catch (error) {
      expect(error).toBeInstanceOf(SpawnError);
      return (error as SpawnError).message;
    }
    return 'It started.';
  };

  test.each<[Partial<PtyRequest>, string]>([
    [{ file: 'no-such-program' }, 'The program "no-such-program" was not found on the PATH.'],
    [{ file: '/no/such/shell' }, 'The program "/no/such/shell" was not found.'],
    [{ file: '/usr' }, '"/usr" is a directory, not a program.'],
    [{ file: '' }, 'No program was named.'],
    [{ cwd: '/no/such/folder' }, 'The directory "/no/such/folder" does not exist.'],
    [{ cwd: '/bin/sh' }, '"/bin/sh" is a file, not a directory.'],
    [{ args: ['-c', 'a\0b'] }, 'Argument 2 of "sh" contains a NUL character.'],
    [{ env: { A: '\0' } }, 'The environment variable A contains a NUL character.'],
  ])('%j is refused with its cause', (request, message) => {
    expect(refusal(request)).toBe(message);
  });

  test.each([
    ['#!/bin/sh\n', 0o644, /is not executable/],
    ['#!/no/such/python -u\n', 0o755, /needs the interpreter "\/no\/such\/python"/],
    ['#!/usr/bin/env no-such-ruby\n', 0o755, /needs the interpreter "no-such-ruby"/],
    ['#!/bin/sh\r\n', 0o755, /Windows line endings/],
    ['#!/usr/bin/env sh\n', 0o755, /It started/],
  ])('a script of %j with mode %i gives %s', (text, mode, message) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'script'), text, { mode });
    expect(refusal({ file: './script', cwd })).toMatch(message);
  });

  test('arguments over the system’s limits are refused', () => {
    expect(refusal({ args: ['x'.repeat(3e6)] })).toMatch(/the system/);
    expect(refusal({ args: Array.from({ length: 30 }, () => 'x'.repeat(1e5)) })).toMatch(/the system/);
  });
});
