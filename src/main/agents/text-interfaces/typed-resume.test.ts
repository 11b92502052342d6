import { expect, test } from 'vitest';
import { INTEGRATIONS } from '../providers';
import { resumeLine } from './typed-resume';

test.for([
  [
    'claude',
    `claude --disallowedTools=Bash --model haiku 'Fix it'`,
    'claude --disallowedTools=Bash --model haiku --resume ID',
  ],
  [
    'claude',
    `claude --disallowedTools Bash "Edit(a b)" --verbose Fix\\ it`,
    'claude --disallowedTools Bash "Edit(a b)" --verbose --resume ID',
  ],
  [
    'claude',
    `cd shop && A=1 ~/bin/claude -c --verbose "$(cat task)"; echo over`,
    'A=1 ~/bin/claude --verbose --resume ID',
  ],
  ['claude', 'claude --resume other --model claude -- -x', 'claude --model claude --resume ID'],
  ['codex', 'npx -y @openai/codex -s read-only resume other', 'npx -y @openai/codex -s read-only resume ID'],
  ['opencode', `opencode --prompt='Something else' --agent plan`, 'opencode --agent plan --session=ID'],
] as const)('%s: %s', ([provider, typed, line]) => {
  const { textInterface } = INTEGRATIONS[provider];
  expect(resumeLine(typed, (word) => word.endsWith(provider), textInterface, 'ID', ['Fix it'])).toBe(line);
});
