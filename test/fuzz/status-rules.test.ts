// The person's status rules, and the screens that they are matched with.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstMatch } from '@main/workspace/panes/agent-rules';
import { parseRule } from '@shared/status-rules';
import { fuzz } from '../support/fuzz';
import { cut, jumble, sizes } from './values';

const text = jumble([...Array.from(' \t\u00a0─│▀é漢.*([\\'), 'esc', 'Working', '\n', '\u2028'], 8);
const line = fc
  .tuple(
    fc.constantFrom('aider', ' Aider', '__proto__', ''),
    fc.constantFrom('idle', 'WORKING', 'needs_input', 'opening'),
    fc.constantFrom('title', 'screen', 'Footer', 'cursor', 'name'),
    text,
  )
  .map((words) => words.join(' '));

test('a rule that is accepted matches its text however that wraps, and never an empty terminal', async () => {
  const property = fc.property(line, sizes, (written, lengths) => {
    const { rule } = parseRule(written) ?? {};
    if (!rule) return;
    const match = (title: string, lines: string[]) =>
      firstMatch([rule], title, () => ({ lines, cursor: { row: 0, col: 0, visible: true } }));
    expect(['idle', 'working', 'needs_input']).toContain(rule.status);
    expect(match('', ['', '│ │'])).toBeUndefined();
    const wanted = (rule.title ?? rule.screen ?? rule.footer ?? rule.cursor)!;
    const rows = rule.screen ? cut(wanted.length, lengths).map((range) => wanted.slice(...range)) : [wanted];
    expect(
      match(
        `A ${wanted}`,
        rows.map((row) => `│ ${row} │`),
      ),
    ).toBe(rule);
  });
  await fuzz('status rules', 500, property);
});
