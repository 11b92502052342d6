import { expect, test } from 'vitest';
import { runProgram, type RunOptions } from './run';

const sh = (script: string, options: Partial<RunOptions> = {}) =>
  runProgram({ file: '/bin/sh', args: ['-c', script], detached: true }, { timeoutMs: 60_000, ...options });

test('a program gets its input, and gives its output, errors and code', async () => {
  expect(await sh('cat; echo no >&2; exit 3', { input: 'é' })).toMatchObject({
    code: 3,
    output: 'é',
    errors: 'no\n',
  });
});

test('a missing program is a result with no code', async () => {
  const ran = await runProgram({ file: '/nowhere/program', args: [] }, { timeoutMs: 60_000 });
  expect(ran).toMatchObject({ code: null, startError: { code: 'ENOENT' } });
});

test('a program is stopped by its time limit, its output limit or its caller', async () => {
  const caller = new AbortController();
  const runs = [
    sh('exec sleep 600', { timeoutMs: 1 }),
    sh('exec yes', { outputBytes: 100 }),
    sh('exec sleep 600', { signal: caller.signal }),
  ];
  caller.abort();
  expect(await Promise.all(runs)).toMatchObject(
    ['timeout', 'output', 'abort'].map((stopped) => ({ code: null, stopped })),
  );
});

test('output past the limit can be dropped while the program goes on', async () => {
  const { code, output } = await sh('seq 200000', { outputBytes: 200_000, dropExcess: true });
  expect([code, output.startsWith('1\n2\n'), output.length <= 200_000]).toEqual([0, true, true]);
});

test('a daemon that keeps the pipes open does not hold up the result', async () => {
  const { code, output } = await sh('sleep 600 & echo $!');
  process.kill(Number(output));
  expect(code).toBe(0);
});
