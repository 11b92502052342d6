// `npm run test:windows` gives the same kinds of argument to real programs.
import { expect, test } from 'vitest';
import { argumentLine, throughCmd } from './windows-command';

test.each([
  ['C:\\plain\\', 'C:\\plain\\'],
  ['', '""'],
  ['"two words"', '"\\"two words\\""'],
  ['a\\"b', '"a\\\\\\"b"'],
  ['C:\\a b\\', '"C:\\a b\\\\"'],
])('the argument %j is written as %j', (word, line) => {
  expect(argumentLine({ file: 'a.exe', args: [word] })).toBe(line);
});

test('cmd starts a batch file, with all that it would act on between quotes', () => {
  const through = throughCmd({ file: 'C:\\a b\\npx.CMD', args: ['-y', 'R&D', 'a=b'] });
  expect(argumentLine(through)).toBe('/d /v:off /s /c ""C:\\a b\\npx.CMD" -y "R&D" "a=b""');
  expect(throughCmd({ file: 'git.exe', args: ['100%'] })).toEqual({ file: 'git.exe', args: ['100%'] });
});

test.each(['%PATH%', 'say "hi"', 'two\nlines'])('a batch file is refused the argument %j', (word) => {
  expect(() => throughCmd({ file: 'npx.cmd', args: [word] })).toThrow('"npx.cmd" is a batch file');
});
