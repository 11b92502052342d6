// The examples in the manual of 0.1.0, run as they were written. `npm`, `top` and `claude` are stand-ins.
import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { readSettings } from '@shared/settings/read';
import { createProgram } from '../../src/cli/program';
import { install } from '../support/extensions/folder';
import { writeScript } from '../support/repository/project';
import { makeRepository } from '../support/repository/repository';
import { startTandem, TestTandem } from '../support/tandem';
import { RELEASES } from './kept';

const EXAMPLES: Record<string, { language: string; text: string }[]> = JSON.parse(
  readFileSync(join(RELEASES, '0.1.0/examples.json'), 'utf8'),
);
const blocksOf = (page: string) => EXAMPLES[page]!.map(({ text }) => text);

async function run(page: string, env: object, cwd?: string): Promise<string> {
  const options = { env: { PATH: process.env.PATH, ...env }, cwd };
  return (await promisify(execFile)('sh', ['-ec', blocksOf(page).join('')], options)).stdout;
}

test("an agent's script gets the answers that the page showed", async () => {
  const tandem = await startTandem();
  const { origin, credential } = tandem.agent(await tandem.openPane());
  const printed = await run('agents.md', { TANDEM_URL: origin, TANDEM_TOKEN: credential });
  const shown = [
    ...blocksOf('agents.md')
      .join('')
      .matchAll(/^# → (.*)$/gm),
  ].map(([, json]) => JSON.parse(json!));
  expect(
    printed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject(shown);
});

test("the owner's scripts open panes, run a command and wait for an agent in a worktree", async () => {
  const tandem = new TestTandem({ env: { PATH: '/usr/bin:/bin' } });
  const { home, dataFolder } = tandem;
  const report = `curl -s "$TANDEM_URL/api/v1/panes/$TANDEM_PANE/status" -H "X-AuthKey: $TANDEM_TOKEN" -d '{"status": "done"}'`;
  writeScript(
    home,
    'bin/npm',
    'test "$1" = test && exec echo All passed; echo Listening on 3000; exec sleep 600',
  );
  writeScript(home, 'bin/top', 'exec sleep 600');
  writeScript(home, 'bin/claude', `for last; do :; done; echo "Did: $last"; ${report}; exec sleep 600`);
  writeScript(
    home,
    'own/tandem',
    `exec '${process.execPath}' '${join(import.meta.dirname, '../fuzz/cli.js')}' "$@"`,
  );
  appendFileSync(join(home, '.bash_profile'), 'PATH=~/bin:/usr/bin:/bin\n');
  await tandem.start();
  const env = {
    HOME: home,
    TANDEM_HOME: dataFolder,
    PATH: `${home}/own:${process.env.PATH}`,
    ELECTRON_RUN_AS_NODE: '1',
  };

  expect(JSON.parse(await run('api.md', env))).toMatchObject({ title: 'load' });
  const printed = await run('cli.md', env, makeRepository(join(home, 'shop')));
  expect(printed).toMatch(/All passed[^]*Did: Fix the login test/);
  expect((await tandem.owner.get('worktrees')).worktrees).toMatchObject([{ branch: 'fix-login' }]);
});

test('the commands of the other pages still have their arguments and options', async () => {
  const lines = Object.entries(EXAMPLES).flatMap(([page, blocks]) =>
    page === 'cli.md' ? [] : blocks.flatMap(({ text }) => text.match(/(?<=^tandem )[^#\n]+/gm) ?? []),
  );
  const reached: string[] = [];
  const disarm = (command: Command): Command => {
    for (const inner of command.commands) disarm(inner);
    return command.exitOverride().action(() => void reached.push(command.name()));
  };
  for (const line of lines)
    await disarm(createProgram('')).parseAsync(line.trim().split(/ +/), { from: 'user' });
  expect(reached).toEqual(['serve', 'login', 'connect', 'attach', 'pair', 'login']);
});

test('every example of settings is read with no problem', () => {
  const texts = ['browser.md', 'remote.md', 'settings.md', 'shortcuts.md', 'voice.md']
    .flatMap((page) => EXAMPLES[page]!.filter(({ language }) => language.startsWith('json')))
    .map(({ text }) => (text.startsWith('"') ? `{${text}}` : text));
  expect(texts.map((text) => readSettings(text, false).problems)).toEqual([[], [], [], [], [], []]);
});

test("the extension's samples install, and their tool and route work", async () => {
  const [manifest = '', server = '', client = ''] = blocksOf('extensions.md');
  const tandem = await startTandem();
  await install(tandem, '', JSON.parse(manifest), { 'server.mjs': server, 'client.js': client });
  await tandem
    .agent(await tandem.openPane({ view: 'agent' }))
    .post('agent-tools/pin_command', { input: { command: 'make' } });
  expect(await tandem.owner.get('/api/x/pinned-commands/pins')).toEqual({ pins: ['make'] });
});
