import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BOX_PROMPT, sharedOn, withBox } from '@test/support/machines/on-box';
import { BOX, type SshdOptions } from '@test/support/machines/sshd';
import { OLD_BASHES, PROFILES } from '@test/support/sharing/shared';
import { scratchFolder } from '@test/support/system/scratch';

const pathOf = (name: string) =>
  execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();
const PROBE = `sh -c 'echo $FROM_PROFILE; exit 7'`;
const PROBED = { state: 'done', output: 'yes', exit_code: 7 };

async function hostWith(
  kind: keyof typeof PROFILES,
  profile: string,
  options: SshdOptions = {},
  settings = {},
) {
  const box = await withBox({ shell: pathOf(kind), ...options }, { settings });
  const file = join(box.sshd.home, PROFILES[kind][0]);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(join(box.sshd.home, '.zshrc'), '');
  writeFileSync(file, profile);
  return box;
}

test.each([
  ['bash', 'export FROM_PROFILE=yes; exec zsh', /hand the terminal to zsh/],
  ['bash', 'export FROM_PROFILE=yes; [ -n "$TMUX" ] || exec tmux new -A -s work', /such as tmux/],
  ['nu', '$env.FROM_PROFILE = "yes"', /no hooks for nu/],
  ['tcsh', 'setenv FROM_PROFILE yes', /no hooks for tcsh/],
] as const)(
  'on a host with %s and `%s`, commands, jobs and panes have the login environment',
  async (kind, profile, why) => {
    const box = await hostWith(kind, profile);
    const { owner } = box.tandem;
    const { created, run } = await sharedOn(box);
    expect(created.shell).toBe('bash');
    expect(await run(PROBE)).toMatchObject({ ...PROBED, notes: [expect.stringMatching(why)] });

    const job = {
      agent_block_id: box.pane,
      ...(await owner.post('shell/create', {
        agent_block_id: box.pane,
        connection: BOX,
        cmd: `true && ${PROBE}`,
      })),
    };
    expect(await owner.post('shell/wait', { ...job, until: 'exit' })).toMatchObject({
      output: 'yes',
      exit_code: 7,
    });
    await box.tandem.shows(
      await box.tandem.openPane({ connection: BOX, command: ['sh', '-c', 'echo "[$FROM_PROFILE]"; read _'] }),
      '[yes]',
    );
    expect(readdirSync(box.sshd.temporary)).toEqual([]);
    expect(readdirSync(box.sshd.folder).join()).not.toContain('tmux');
  },
);

test('shell.shared names the shell on a host too', async () => {
  const box = await hostWith('bash', 'export FROM_PROFILE=yes', {}, { 'shell.shared': '/opt/elsewhere/zsh' });
  const { created, run } = await sharedOn(box);
  expect(created.shell).toBe('zsh');
  expect(await run(PROBE)).toMatchObject(PROBED);
});

test('a host that runs Dropbear gives a shared shell and a pane their hooks', async () => {
  const box = await withBox({ dropbear: true });
  const { run } = await sharedOn(box);
  expect(await run(`FROM_PROFILE=yes ${PROBE}`)).toMatchObject(PROBED);
  const pane = await box.tandem.openPane({ connection: BOX });
  await box.tandem.shows(pane, BOX_PROMPT);
  await box.tandem.type(pane, 'false\r');
  await expect
    .poll(async () => (await box.tandem.owner.get(`shells/${pane}/commands`)).commands)
    .toMatchObject([{ exit_code: 1 }]);
});

test("a stand-in for Apple's bash 3.2, which ignores ENV, gets its hooks and leaves no folder", async () => {
  const shell = join(scratchFolder(), 'bash');
  writeFileSync(shell, `#!/bin/sh\nunset ENV\nexec '${OLD_BASHES['4.4']}' "$@"\n`, { mode: 0o755 });
  const box = await hostWith('bash', 'export FROM_PROFILE=yes', { shell });
  const { run } = await sharedOn(box);
  const result = await run(`[[ -o posix ]] || ${PROBE}`);
  expect(result).toMatchObject(PROBED);
  expect(result).not.toHaveProperty('notes');
  expect(readdirSync(box.sshd.temporary)).toEqual([]);
});
