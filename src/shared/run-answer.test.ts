import { expect, test } from 'vitest';
import { RunState } from './api/commands';
import { readRunAnswer, writeRunAnswer } from './run-answer';

test.each(RunState.options)('the state %s is read back, whatever the words around it', (state) => {
  const output = 'state: done, exit_code: 9\n\nmore';
  const text = writeRunAnswer({ state, exit_code: -2, cwd: '/a\n\nb' }, ['', 'Call wait.'], output);
  expect(readRunAnswer(`Some news.\n${text}`)).toEqual({ state, exit_code: -2, output });
});

test('text with no facts is not a result, and a state that does not exist is left out', () => {
  expect(['No such pane.', 'state: constructor'].map(readRunAnswer)).toEqual([undefined, { output: '' }]);
});
