import { expect, test } from 'vitest';
import { write } from '@test/support/repository/repository';
import { scratchFolder } from '@test/support/system/scratch';
import { askingAgents } from './config';

test("the modes that ask keep what the person's own files deny, in their order", () => {
  const HOME = scratchFolder();
  write(
    HOME,
    '.config/opencode/opencode.jsonc',
    '\ufeff{ // Mine.\r\n"permission": {"webfetch": "deny", "bash": {"rm *": "deny"}}}',
  );
  write(HOME, 'shop/opencode.json', '{"permission": {"bash": {"rm -i *": "allow"}}}');
  const bash = { '*': 'ask', 'rm *': 'deny', 'rm -i *': 'ask' };
  const { agent } = askingAgents({ HOME }, `${HOME}/shop/web`) as any;
  expect(agent['ask-first'].permission).toMatchObject({ bash, webfetch: 'deny', edit: { '*': 'ask' } });
  expect(JSON.stringify(agent.plan.permission.bash)).toBe(JSON.stringify(bash));
});
