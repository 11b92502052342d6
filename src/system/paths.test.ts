import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fakeSystem } from '@test/support/system/fake-system';
import { scratchFolder } from '@test/support/system/scratch';
import { quotePath, resolveDirectory } from './paths';
import { currentSystem } from './system';

const AWKWARD = [
  '/plain/file.txt',
  '/a b/it\'s "x" $HOME `id` !! *?[a]{b,c};&|#~%s\\n\\',
  '/가나다/‘curly’ “quotes”',
  '/line\nbreak\ttab\x1b[0m\x031\x7f\u009b it\'s 100% $x `y` \\ ” "',
  '=ls',
  '~',
];

test('a directory is resolved from the home in the environment, or its problem is named', () => {
  const home = scratchFolder();
  const resolve = (text: string) => resolveDirectory(currentSystem({ HOME: home }), text);
  expect([resolve('~'), resolve('~/x/..'), resolve(`${home}/`)]).toEqual(Array(3).fill({ path: home }));
  expect(resolve('src')).toEqual({ problem: '"src" is not an absolute path.' });
  expect(resolve('~ada')).toEqual({ problem: '"~ada" is not an absolute path.' });
  expect(resolve('~/gone')).toEqual({ problem: 'The directory "~/gone" does not exist.' });
  expect(resolve('/bin/sh')).toEqual({ problem: '"/bin/sh" is a file, not a directory.' });
  expect(resolve('/a\0b')).toHaveProperty('problem');
});

test.each([
  ['/c/Users/ada', 'C:\\Users\\ada'],
  ['/d', 'D:\\'],
  ['~\\', 'C:\\Users\\ada'],
  ['//nas/share/x', '\\\\nas\\share\\x'],
  ['\\Users\\ada', undefined],
  ['C:Users', undefined],
])('on a stand-in for Windows, %s is %s', (text, path) => {
  const result = resolveDirectory(
    fakeSystem('windows', { directories: ['D:\\', '\\\\nas\\share\\x'] }),
    text,
  );
  expect(result).toEqual(path ? { path } : { problem: `"${text}" is not an absolute path.` });
});

test.each(['bash', 'zsh', 'dash', 'fish', 'pwsh'])('%s reads each quoted path back exactly', (shell) => {
  const words = AWKWARD.map((path) => quotePath(currentSystem(), shell, path)).join(' ');
  expect(words).not.toMatch(/[\x00-\x1f\x7f-\x9f]/);
  const args =
    shell === 'pwsh'
      ? [
          '-NoProfile',
          '-Command',
          `function show { [Console]::Write(($args -join "\`0") + "\`0") }; show ${words}`,
        ]
      : ['-c', `printf '%s\\000' ${words}`];
  const env = { ...process.env, HOME: scratchFolder(), LC_ALL: 'en_US.UTF-8' };
  if (process.platform === 'linux') env.LC_ALL = 'C.UTF-8';
  expect(execFileSync(shell, args, { env, encoding: 'utf8' }).split('\0')).toEqual([...AWKWARD, '']);
});

test('on a stand-in for Windows, cmd gets no variable to expand and Git Bash no backslash', () => {
  const system = fakeSystem('windows');
  expect(quotePath(system, 'cmd', 'C:\\a.txt')).toBe('C:\\a.txt');
  expect(quotePath(system, 'cmd', 'C:\\R&D\\%OS%')).toBe('"C:\\R&D\\"^%"OS"^%""');
  expect(quotePath(system, 'bash', 'C:\\a b')).toBe("'C:/a b'");
});
