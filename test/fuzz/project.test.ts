// A repository's tandem.json and .worktreeinclude, which are read before anyone has trusted it.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_PROJECT, parseProject } from '@main/repository/project/read';
import { parsePatterns } from '@main/repository/worktrees/include';
import { MIB } from '@shared/limits';
import { ProjectFile } from '@shared/project';
import { fuzz } from '../support/fuzz';
import { damaged, jumble } from './values';

const GOOD = {
  setup: 'true',
  teardown: 'true',
  services: { web: 'true', 2: 'true' },
  checks: { test: 'true' },
  layout: [
    {
      tab: 'Code',
      row: [{ agent: 'claude', size: 2, conversation: true }, { column: [{ run: 'true', cwd: 'src' }] }],
    },
  ],
};
const SYNTAX = [
  ...Array.from('{}[],:"\\\n\r\0\ufeff'),
  '//',
  '/*',
  '*/',
  'null',
  '1e999',
  '"__proto__":1,',
  '"Setup":"x",',
  '['.repeat(20_000),
];

test('a project file is either whole and valid, or is refused with one of its lines', async () => {
  const edits = fc.array(fc.tuple(fc.nat(500), fc.nat(3), jumble(SYNTAX, 2)), { maxLength: 2 });
  const property = fc.property(fc.noBias(damaged(GOOD)), edits, (value, changes) => {
    const text = changes.reduce(
      (old, [at, removed, added]) => old.slice(0, at) + added + old.slice(at + removed),
      JSON.stringify(value ?? null, null, 1),
    );
    const { problem, services, checks, ...rest } = parseProject(text);
    if (problem) {
      expect({ services, checks, ...rest }).toEqual(NO_PROJECT);
      expect(problem).not.toMatch(/undefined|\[object/);
      expect(Number(/^tandem\.json, line (\d+): \S/.exec(problem)?.[1])).toBeLessThanOrEqual(
        text.split(/\r|\n/).length,
      );
      return;
    }
    const file = { ...rest, services: Object.fromEntries(services), checks: Object.fromEntries(checks) };
    expect(ProjectFile.safeParse(file).error).toBeUndefined();
  });
  await fuzz('project files', 120, property);
});

test('patterns are the same whatever ends their lines, and none is blank or a comment', async () => {
  const line = jumble([...Array.from(' \t\u00a0\\/.!#*[é'), '.env', './'], 8);
  const property = fc.property(fc.array(line), fc.constantFrom('\r\n', '\r', '\n\n'), (lines, end) => {
    const patterns = parsePatterns(lines.join('\n'));
    expect(parsePatterns(lines.join(end))).toEqual(patterns);
    expect(patterns.filter((pattern) => /^$|^[\s#]|[^\\\s]\s+$/.test(pattern))).toEqual([]);
  });
  await fuzz('lists of patterns', 300, property);
});

test('the longest run of spaces that a file can hold is read at once', () => {
  const line = `a${' '.repeat(MIB - 3)}b`;
  expect(parsePatterns(`${line} `)[0] === line).toBe(true);
});
