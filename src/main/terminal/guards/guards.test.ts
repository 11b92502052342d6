import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellEnvironment } from '@system/environment';
import { currentSystem } from '@system/system';
import { type Kind, openShared } from '@test/support/sharing/shared';
import { startTandem } from '@test/support/tandem';

const USERS_CONFIG = {
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'user.name',
  GIT_CONFIG_VALUE_0: 'Someone',
  GIT_CONFIG_PARAMETERS: "'user.email=a@b'",
};
const USERS = {
  ...USERS_CONFIG,
  GH_TOKEN: 'personal',
  GITHUB_TOKEN: 'personal',
  GH_ENTERPRISE_TOKEN: 'personal',
  GITHUB_ENTERPRISE_TOKEN: 'personal',
  GH_CONFIG_DIR: '/personal',
};
const settings = { 'guards.github': true };

function profileOf(kind: Kind) {
  return Object.entries(USERS)
    .map(([name, value]) => {
      if (kind === 'fish') return `set -${name === 'GH_TOKEN' ? 'U' : 'g'}x ${name} "${value}"`;
      return kind === 'pwsh' ? `$env:${name} = "${value}"` : `export ${name}="${value}"`;
    })
    .join('\n');
}

// `command -p` goes past the guard's own git, which would put the setting back by itself.
const REPORT = [
  'git config user.name',
  'command -p git config core.hooksPath',
  'echo "$PATH" | tr : \'\\n\' | grep -n git-wrapper',
  'gh auth token',
  'env | grep personal',
].join('; ');
const GUARDED = /^Someone\n.+git-hooks\n1:.+git-wrapper\nwithheld-by-the-tandem-github-guard$/;

test.for<Kind>(['bash', 'zsh', 'fish', 'dash', 'pwsh'])(
  'the guards outlast a profile, and a command that does what it did, in %s',
  async (kind) => {
    const { run, write, state } = await openShared(kind, profileOf(kind), { settings });
    write('report', REPORT);
    expect((await run('sh report')).output.trim()).toMatch(GUARDED);
    const path = { fish: 'set -gx PATH /usr/bin $PATH', pwsh: '$env:PATH = "/usr/bin:$env:PATH"' };
    await run(`${profileOf(kind)}\n${path[kind] ?? 'PATH=/usr/bin:$PATH'}`);
    expect((await run('sh report')).output.trim()).toMatch(GUARDED);
    expect(state().sharedShell?.guards).toEqual(['publish', 'github']);
  },
);

test.for<Kind>(['bash', 'zsh', 'fish'])('the guards outlast direnv in %s', async (kind) => {
  const hook = kind === 'fish' ? 'direnv hook fish | source' : `eval "$(direnv hook ${kind})"`;
  const { run, write } = await openShared(kind, hook, { settings });
  write('report', REPORT);
  write('.envrc', `${profileOf('bash')}\nPATH_add /usr/bin`);
  await run('direnv allow');
  expect((await run('sh report')).output.trim()).toMatch(GUARDED);
});

test("the publish guard outlasts a nested login shell whose profile sets git's config", async () => {
  const profile = 'export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/own';
  const { run, write } = await openShared('bash');
  write('.bash_profile', `${profile}\nPATH=/usr/bin:/bin`);
  expect((await run("bash -lc 'git config core.hooksPath'")).output).toMatch(/guards\/git-hooks$/);
});

test("a child that is no shell is guarded on top of the user's config, and a Tandem started there is not", async () => {
  const tandem = await startTandem({ settings, env: USERS });
  const pane = await tandem.openPane({ view: 'agent' });
  const env = await tandem.services.shellSetup.guardedEnvironment(pane);
  expect(env).toMatchObject({
    ...USERS_CONFIG,
    TANDEM_PANE: pane,
    GIT_CONFIG_PARAMETERS: expect.stringMatching(/^'user.email=a@b' 'core.hooksPath=.+git-hooks'$/),
  });
  expect(JSON.stringify(env)).not.toContain('personal');

  const nested = shellEnvironment(currentSystem(env));
  expect(nested).toMatchObject(USERS_CONFIG);
  expect(JSON.stringify(nested)).not.toContain(join(tandem.dataFolder, 'guards'));
});

test('a shell claims no guard that is off or could not be installed', async () => {
  const tandem = await startTandem({ settings: { ...settings, 'guards.publish': false } });
  expect(tandem.shell((await tandem.openShared()).shell).state.guards).toEqual(['github']);
  rmSync(join(tandem.dataFolder, 'guards'), { recursive: true });
  writeFileSync(join(tandem.dataFolder, 'guards'), '');
  expect(tandem.shell((await tandem.openShared()).shell).state.guards).toEqual([]);
  expect(JSON.stringify(tandem.services.state().notices)).toContain('without the github guard');
});
