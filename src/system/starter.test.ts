import { describe, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { Starter } from './starter';

const LIMITS = { timeoutMs: 60_000, outputBytes: 1 << 24 };

function setUp() {
  const starter = new Starter();
  onTestFinished(() => starter.close());
  const sh = (script: string, options: object = {}, env: object = {}, ...args: string[]) =>
    starter.run(
      { file: '/bin/sh', args: ['-c', script, 'sh', ...args], env: { PATH: process.env.PATH!, ...env } },
      { ...LIMITS, ...options },
    );
  const parent = async () => Number((await sh('echo $PPID')).output);
  return { starter, sh, parent };
}

test('each program gives its own output, errors and code', async () => {
  const { sh } = setUp();
  expect(await sh('printf é; echo no >&2; exit 3')).toMatchObject({ code: 3, output: 'é', errors: 'no\n' });
  expect(await sh('cat')).toMatchObject({ code: 0, output: '', errors: '' });
  const counts = await Promise.all([1, 20_000, 200_000].map((count) => sh(`seq ${count}`)));
  expect(counts.map(({ output }) => output.split('\n').length - 1)).toEqual([1, 20_000, 200_000]);
});

test.each([0, 256, 100_000])('%i bytes of input arrive unchanged', async (length) => {
  const input = Buffer.from(Array.from({ length }, (_, index) => (index + 45) % 256));
  const { output } = await setUp().sh('cat', { input, encoding: 'hex' });
  expect(output).toBe(input.toString('hex'));
});

test('arguments and variables are never read as script, and do not outlast their program', async () => {
  const { sh } = setUp();
  const odd = `it's "$(echo no)" \`echo no\` \\ * é\n; echo no #`;
  const env = { ODD: odd, 'not a name': 'x', OPTIND: '1' };
  expect((await sh('printf "%s|" "$ODD" "$@"', {}, env, odd, '')).output).toBe(`${odd}|${odd}||`);
  expect((await sh('printf %s "${ODD-unset}"')).output).toBe('unset');
  await expect(sh('true', {}, {}, 'a\0b')).rejects.toThrow('null bytes');
});

test('a missing program is a result with no code', async () => {
  const ran = await setUp().starter.run({ file: '/nowhere/program', args: [], env: {} }, LIMITS);
  expect(ran).toMatchObject({ code: null, startError: { code: 'ENOENT' } });
});

test('a program is stopped by its time limit or its output limit, and the next one runs', async () => {
  const { sh } = setUp();
  expect(await sh('exec sleep 600', { timeoutMs: 1 })).toMatchObject({ code: null, stopped: 'timeout' });
  const flood = await sh('exec yes', { outputBytes: 100 });
  expect(flood).toMatchObject({ code: null, stopped: 'output' });
  expect((await sh('echo next')).output).toBe('next\n');
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('programs in turn share one shell, which closing ends', async () => {
    const { starter, parent } = setUp();
    const shell = await parent();
    expect(shell).not.toBe(process.pid);
    expect(await parent()).toBe(shell);
    await starter.close();
    expect(isAlive(shell)).toBe(false);
    expect(await parent()).toBe(process.pid);
  });

  test('a program whose shell has been killed still runs', async () => {
    const { sh, parent } = setUp();
    process.kill(await parent(), 'SIGKILL');
    expect(await sh('echo ran')).toMatchObject({ code: 0, output: 'ran\n' });
  });
});
