import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellEnvironment } from '@system/environment';
import { currentSystem } from '@system/system';
import { type Kind, openShared } from '@test/support/sharing/shared';
import { startTandem } from '@test/support/tandem';

const USERS_CONFIG = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'user.name', GIT_CONFIG_VALUE_0: 'Someone' };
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
      if (kind === 'fish') return `set -${name === 'GH_TOKEN' ? 'U' : 'g'}x ${name} ${value}`;
      return kind === 'pwsh' ? `$env:${name} = '${value}'` : `export ${name}=${value}`;
    })
    .join('\n');
}

test.for<Kind>(['bash', 'zsh', 'fish', 'dash', 'pwsh'])(
  'the guards outlast a profile in %s',
  async (kind) => {
    const { run, write, state } = await openShared(kind, profileOf(kind), { settings });
    // `command -p` goes past the guard's own git, which would put the setting back by itself.
    write(
      'report',
      'git config user.name; command -p git var -l | grep hookspath; gh auth token; env | grep personal\n',
    );
    const { output } = await run('sh report');
    expect(output.trim()).toMatch(
      /^Someone\ncore.hookspath=\S+git-hooks\nwithheld-by-the-tandem-github-guard$/,
    );
    expect(state().sharedShell?.guards).toEqual(['publish', 'github']);
  },
);

test("a child that is no shell is guarded on top of the user's config, and a Tandem started there is not", async () => {
  const tandem = await startTandem({ settings, env: USERS });
  const pane = await tandem.openPane({ view: 'agent' });
  const env = await tandem.services.shellSetup.guardedEnvironment(pane);
  expect(env).toMatchObject({ ...USERS_CONFIG, GIT_CONFIG_COUNT: '2', TANDEM_PANE: pane });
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
