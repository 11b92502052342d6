import { expect, test } from 'vitest';
import { openShared } from '@test/support/sharing/shared';
import { BACKGROUND } from './notes';

const NOISY = `sh -c 'until [ -e go ]; do sleep 0.02; done; echo noise; touch over'`;
const OUTLASTS = `sh -c 'touch go; until [ -e over ]; do sleep 0.02; done; sleep 0.2'; echo 42`;

test.each(['bash', 'zsh', 'fish', 'dash'] as const)(
  "a background job's output is flagged, and the shell's report of its end is left out, in %s",
  async (kind) => {
    const { run } = await openShared(kind);
    await run(`${NOISY} &`);
    const result = await run(OUTLASTS);
    expect(result).toMatchObject({ state: 'done', output: 'noise\n42', truncated: false });
    expect(result.notes).toContain(BACKGROUND);
    expect(await run('echo alone')).not.toHaveProperty('notes');
  },
);

test('the report of a job with several lines, from another folder, goes to the notes', async () => {
  const { run } = await openShared('bash');
  await run('for n in 1; do until [ -e go ]; do sleep 0.02; done; touch over; done & mkdir sub');
  expect(await run(`cd sub; printf 'begun '; (cd ..; ${OUTLASTS})`)).toMatchObject({
    output: 'begun 42',
    notes: [expect.stringMatching(/earlier job: \[1\]\+ Done for n in 1/), BACKGROUND],
  });
});

test('what a command left behind is flagged though it is no job, and a job that prints elsewhere is not', async () => {
  const { run } = await openShared('bash');
  await run('sleep 600 >/dev/null 2>&1 &');
  expect(await run('jobs')).toEqual(expect.not.objectContaining({ notes: expect.anything() }));
  await run(`(${NOISY} &)`);
  expect(await run(OUTLASTS)).toMatchObject({ output: 'noise\n42', notes: [BACKGROUND] });
});

test('fish never reports success for a job that fails under fg', async () => {
  const { run, write, wait } = await openShared('fish');
  await run(`sh -c 'until [ -e go ]; do sleep 0.02; done; exit 3' &`);
  await run('fg', { timeout_ms: 0 });
  await wait('pattern', { pattern: 'foreground' });
  write('go', '');
  const { state, exit_code } = await wait('done');
  expect(state).toBe('done');
  expect([3, undefined]).toContain(exit_code);
});
