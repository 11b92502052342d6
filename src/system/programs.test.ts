// Every system here is a stand-in.
import { expect, test } from 'vitest';
import { fakeSystem } from '@test/support/system/fake-system';
import { findProgram, loginArguments, loginShell, programName } from './programs';

test('the shell is $SHELL even when missing, then the account’s, then the system’s', () => {
  expect(loginShell(fakeSystem('linux', { env: { SHELL: '/gone' }, accountShell: '/bin/fish' }))).toBe(
    '/gone',
  );
  expect(loginShell(fakeSystem('linux', { env: { SHELL: '' }, accountShell: '/bin/fish' }))).toBe(
    '/bin/fish',
  );
  expect(loginShell(fakeSystem('linux'))).toBe('/bin/sh');
  expect(loginShell(fakeSystem('macos'))).toBe('/bin/zsh');
});

test('Windows prefers pwsh, then Windows PowerShell, then COMSPEC', () => {
  const env = { Path: 'C:\\old;C:\\new', ComSpec: 'C:\\cmd.exe' };
  const shell = (...programs: string[]) => loginShell(fakeSystem('windows', { env, programs }));
  expect(shell('C:\\old\\powershell.exe', 'C:\\new\\pwsh.exe')).toBe('C:\\new\\pwsh.exe');
  expect(shell('C:\\old\\powershell.exe')).toBe('C:\\old\\powershell.exe');
  expect(shell()).toBe('C:\\cmd.exe');
});

test.each([
  ['linux', '/bin/zsh', 'zsh', ['-l']],
  ['linux', '/usr/bin/python3.12', 'python3.12', []],
  ['macos', 'pwsh', 'pwsh', ['-Login', '-NoLogo']],
  ['windows', 'C:\\PowerShell\\pwsh.exe', 'pwsh', ['-NoLogo']],
  ['windows', 'C:/Git/bin/bash.exe', 'bash', ['-l']],
  ['windows', 'C:\\Windows\\CMD.EXE', 'cmd', []],
] as const)('on %s, %s is %s and takes %j', (os, file, name, args) => {
  expect(programName(file)).toBe(name);
  expect(loginArguments(fakeSystem(os), file)).toEqual(args);
});

test('Unix searches PATH in order for something executable, unless the name has a slash', () => {
  const system = fakeSystem('linux', { files: ['/a/x'], programs: ['/b/x', '/c/x', '/here/x'] });
  expect(findProgram(system, 'x', { PATH: '/a:/b:/c' }, '/here')).toBe('/b/x');
  expect(findProgram(system, './x', { PATH: '/b' }, '/here')).toBe('/here/x');
  expect(findProgram(system, 'x', { PATH: '/a' }, '/here')).toBeUndefined();
});

test('Windows follows PATHEXT, and passes over what it cannot start', () => {
  const programs = ['C:\\a b\\npm', 'C:\\a b\\npm.js', 'C:\\a b\\npm.cmd', 'C:\\here\\npm.exe'];
  const env = { Path: ';"C:\\a b"', PathExt: '.JS;.EXE;.CMD' };
  expect(findProgram(fakeSystem('windows', { programs }), 'npm', env, 'C:\\here')).toBe('C:\\a b\\npm.cmd');
});

test("on Windows bash is Git's, and not the one that starts WSL", () => {
  const [wsl, ofGit] = ['C:\\Windows\\System32\\bash.exe', 'C:\\Git\\bin\\bash.exe'];
  const system = fakeSystem('windows', { programs: [wsl, ofGit, 'C:\\Git\\cmd\\git.exe'] });
  expect(findProgram(system, 'bash', { Path: 'C:\\Windows\\System32;C:\\Git\\cmd' })).toBe(ofGit);
  expect(findProgram(system, 'bash', { Path: 'C:\\Windows\\System32' })).toBe(wsl);
});
