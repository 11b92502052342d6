import { expect, test } from 'vitest';
import { PART, runRows } from '@test/support/sharing/run-rows';
import { openShared } from '@test/support/sharing/shared';
import { TABLE } from '@test/support/sharing/table';

test.each(['bash', 'zsh', 'fish', 'dash', 'pwsh'] as const)(
  'run tells the truth about every command in %s',
  async (kind) => {
    expect(await runRows(await openShared(kind), kind, TABLE)).toBeGreaterThanOrEqual(40);
  },
);

test.each([
  ['bash', 'eval "$(starship init bash)"'],
  ['zsh', 'eval "$(starship init zsh)"'],
  ['fish', 'starship init fish | source'],
  ['pwsh', 'Invoke-Expression (&starship init powershell)'],
] as const)(
  "and under starship's two-line prompt in %s, even when it is loaded again",
  async (kind, init) => {
    // The system's profile may drop starship's folder from the PATH.
    const path = {
      bash: `PATH='${process.env.PATH}'`,
      pwsh: `$env:PATH='${process.env.PATH}'`,
      zsh: '',
      fish: '',
    }[kind];
    const shared = await openShared(kind, `${path}\n${init}`);
    await runRows(shared, kind, PART);
    expect((await shared.screen()).slice(-200)).toMatch(/❯ echo end\nend\n[^]*❯$/);
    expect(await shared.run(`${init}; false`)).toMatchObject({ state: 'done', exit_code: 1 });
    await runRows(shared, kind, TABLE.slice(0, 4));
  },
);

test.each([
  ['bash', 'set -o vi'],
  ['zsh', 'bindkey -v'],
  ['fish', 'fish_vi_key_bindings'],
] as const)(
  'and in the vi mode of %s, from insert or command mode, which stays on for the person',
  async (kind, setting) => {
    const shared = await openShared(kind, setting);
    await runRows(shared, kind, PART);
    await shared.tandem.type(shared.shell, '\x1b');
    expect(await shared.wait('ready')).toMatchObject({ state: 'ready' });
    await runRows(shared, kind, TABLE.slice(0, 4));

    await shared.tandem.type(shared.shell, 'echo vi-wrong');
    await shared.tandem.shows(shared.shell, /vi-wrong$/);
    await shared.tandem.type(shared.shell, '\x1b');
    await expect.poll(async () => (await shared.run('true')).state).toBe('draft');
    await shared.tandem.type(shared.shell, 'bCworks\r');
    await shared.tandem.shows(shared.shell, /^vi-works$/m);
  },
);

test.each([
  ['bash', 'set -o vi'],
  ['zsh', 'bindkey -v'],
  ['fish', 'fish_vi_key_bindings'],
] as const)('answers that nobody read do not leave the vi mode of %s stuck', async (kind, setting) => {
  const { run } = await openShared(kind, setting);
  await run(String.raw`printf '\033[c\033[6n'; sleep 0.1`);
  expect(await run('echo clean')).toMatchObject({ state: 'done', output: 'clean', exit_code: 0 });
});
