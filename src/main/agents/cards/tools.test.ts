import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { tandemTool } from './tandem-tools';
import { unifiedDiff } from './unified-diff';
import { shortPath } from './wording';

const numbered = (word: string) =>
  `top\n${Array.from({ length: 20_000 }, (_, n) => `${word} ${n}\n`).join('')}end\n`;

test.each([
  ['a new file', '', 'a\nb\n'],
  ['an emptied file', 'a\n', ''],
  ['a last line with no end', 'a\nb\n', 'a\nc'],
  ['texts that would take minutes to compare', numbered('old'), numbered('new')],
])('the diff of %s turns the old text into the new', (_, before, after) => {
  expect(applyPatch(before, `${unifiedDiff(before, after)}\n`)).toBe(after);
});

test('a run that has not finished, or never began, says so and has no exit code', () => {
  const run = (result: string) => tandemTool('run', { command: 'sudo ls' }, result);
  const waiting = run('News.\nstate: needs_secret, cwd: /\nCall wait.\n\nPassword: ');
  expect(waiting).toMatchObject({
    output: 'Password:\n[Waiting for you to type a password.]',
    exit_code: undefined,
  });
  const states = ['needs_secret', 'needs_input', 'running', 'exited', 'busy', 'done, exit_code: 0'];
  expect(states.map((state) => run(`state: ${state}`)?.status)).toEqual([
    'unfinished',
    'unfinished',
    'unfinished',
    'failed',
    'not_run',
    undefined,
  ]);
  expect(run('state: human_typing\nTry again.')).toMatchObject({
    status: 'not_run',
    output: '[Not run: you were typing.]',
  });
  expect(tandemTool('run', { command: 'ls', pane: 'ab12' })?.shared).toBeUndefined();
  expect(tandemTool('constructor', {})).toBeUndefined();
});

test("only a path inside the agent's folder is shortened", () => {
  const paths = ['/a/b/c', '/a/b/..c', '/a/bc', '/a/b', '../c'];
  expect(paths.map((path) => shortPath(path, '/a/b'))).toEqual(['c', '..c', '/a/bc', '/a/b', '../c']);
});
