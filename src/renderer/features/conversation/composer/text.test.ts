import { expect, test } from 'vitest';
import { mentionAt, mentionOf } from './mention';
import { matching, typedCommand } from './slash';
import { costLabel, limitLabels, tokensLabel } from './spending';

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

test.each([
  ['@', ''],
  ['look at @src/ca', 'src/ca'],
  ['(@"my folder/a', 'my folder/a'],
  ['me@example.com', undefined],
  ['@done and more', undefined],
  ['no mention', undefined],
])('%s is naming the file %s', (text, typed) => {
  expect(mentionAt(`${text} after`, text.length)?.typed).toBe(typed);
});

test('a path with a space is quoted, and a folder stays open', () => {
  expect(['a.ts', 'a b.ts', 'a b/'].map(mentionOf)).toEqual(['@a.ts ', '@"a b.ts" ', '@"a b/']);
});

test('the rate limit that is nearest is shown, unless its period has ended', () => {
  const limits = [
    { name: '5 hours', used_percent: 99, resets_ms: 1000 },
    { name: '7 days', used_percent: 40.4 },
  ];
  expect(limitLabels(limits, new Date(0))).toMatchObject({ nearest: '99% of limit (5 hours)', full: true });
  expect(limitLabels(limits, new Date(1000))).toEqual({
    nearest: '40% of limit (7 days)',
    all: 'Limit for 7 days: 40% used',
    full: false,
  });
});
