import { expect, test } from 'vitest';
import { matching, typedCommand } from './slash';
import { costLabel, tokensLabel } from './spending';

test('only the start of a command is completed, best match first', () => {
  const typed = ['/', '/co', '/co ', 'a /co', '/usr/bin', '/co\n'].map(typedCommand);
  expect(typed).toEqual(['', 'co', undefined, undefined, undefined, undefined]);
  const commands = ['code-review', 'reviewer', 'review', 'init'].map((name) => ({ name }));
  expect(matching(commands, 'Review').map(({ name }) => name)).toEqual(['review', 'reviewer', 'code-review']);
});

test('cost and tokens show only where they are reported', () => {
  const costs = [undefined, 0, 0.004, 1.5].map((cost_usd) => costLabel({ cost_usd }));
  expect(costs).toEqual([undefined, undefined, '<$0.01', '$1.50']);
  expect(tokensLabel({})).toBeUndefined();
  expect(tokensLabel({ input_tokens: 12_345, output_tokens: 80 })).toBe('12.3K in, 80 out');
});
