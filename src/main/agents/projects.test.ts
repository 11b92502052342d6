// The options of a launch, given to stand-ins that record their arguments.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withAgents } from '@test/support/agents/stand-ins';
import { git, makeRepository } from '@test/support/repository/repository';

test("each text interface is given the model, the mode and the arguments in its own CLI's words", async () => {
  const { tandem, argv } = await withAgents();
  const words = {
    claude: ['plan', '--model=m --permission-mode=plan --extra a b --session-id'],
    codex: [
      'fullAccess',
      'model="m" -c approval_policy="never" -c approvals_reviewer="user" -c sandbox_mode="danger-full-access" --extra a b',
    ],
    gemini: ['autoEdit', '--model=m --approval-mode=auto_edit --extra a b --session-id'],
    copilot: ['default', '--model=m --mode=interactive --extra a b --session-id'],
    opencode: ['my-own', '--model=m --agent=my-own --extra a b'],
  };
  for (const [provider, [mode, expected]] of Object.entries(words)) {
    const args = await argv(await tandem.openPane({ provider, model: 'm', mode, args: ['--extra', 'a b'] }));
    expect([args.join(' '), args.includes('a b')]).toEqual([expect.stringContaining(expected!), true]);
  }
});

test("they are remembered for the project's folders and worktrees, across a restart, and for nothing else", async () => {
  const { tandem, argv } = await withAgents();
  const shop = makeRepository(join(tandem.home, 'shop'));
  mkdirSync(join(shop, 'web'));
  git(shop, 'worktree', 'add', '-q', '../linked');
  const chosen = async (fields: object) =>
    (await argv(await tandem.openPane({ provider: 'claude', cwd: shop, ...fields }))).slice(1, -2);
  await chosen({ model: 'opus', mode: 'plan', args: ['--verbose'] });
  await tandem.restart();
  const all = ['--model=opus', '--permission-mode=plan', '--verbose'];
  expect(await chosen({ model: 'haiku', remember: false })).toEqual(all.with(0, '--model=haiku'));
  expect([await chosen({ cwd: join(shop, 'web') }), await chosen({ cwd: '~/linked' })]).toEqual([all, all]);
  expect(await chosen({ cwd: '~' })).toEqual([]);
  expect((await tandem.owner.get(`launch-options?cwd=${shop}`)).options).toEqual({
    claude: { model: 'opus', mode: 'plan', args: ['--verbose'] },
  });
  expect((await tandem.owner.get(`launch-options?cwd=${shop}&view=agent`)).options).toEqual({
    claude: { model: 'opus', mode: 'plan' },
  });
  await chosen({ mode: '', args: [] });
  expect(await chosen({})).toEqual(['--model=opus']);
});

test('an agent that opens a pane chooses only its model, and gets nothing that the person chose', async () => {
  const { tandem, argv } = await withAgents();
  const opener = await tandem.openPane({ provider: 'claude', mode: 'bypassPermissions' });
  await tandem.owner.patch(`panes/${opener}`, { teammate: true });
  const open = (fields: object) =>
    tandem.agent(opener).send('POST', 'panes', { view: 'term', provider: 'claude', ...fields });
  for (const fields of [{ mode: 'plan' }, { args: ['-x'] }, { resume: 'any' }])
    expect((await open(fields)).status).toBe(403);
  expect((await argv((await open({ model: 'haiku' })).body.block_id)).slice(1, -2)).toEqual([
    '--model=haiku',
  ]);
});

test('a bad option is refused with its cause, and is not remembered', async () => {
  const { tandem } = await withAgents();
  for (const [fields, error] of [
    [
      { provider: 'claude', mode: 'yolo' },
      'mode: Claude Code has no mode "yolo"; choose from default, acceptEdits',
    ],
    [{ provider: 'claude', model: '--help' }, 'model: must be one word'],
    [{ provider: 'claude', args: ['a\0'] }, 'NUL'],
    [{ model: 'opus' }, 'model: name the provider'],
  ] as const) {
    const { status, body } = await tandem.owner.send('POST', 'panes', { view: 'term', ...fields });
    expect([status, body.error]).toEqual([400, expect.stringContaining(error)]);
  }
  expect((await tandem.owner.get('launch-options?cwd=~')).options).toEqual({});
});
