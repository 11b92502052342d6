import { expect, test } from 'vitest';
import { wouldBeMissed } from './running';

const GIT_BASH = String.raw`"C:\Program Files\Git\bin\..\usr\bin\bash.exe"`;

test.each([
  ['bash', `${GIT_BASH}  --posix -l`, false],
  ['bash', `${GIT_BASH} build.sh`, true],
  ['pwsh', String.raw`"C:\Program Files\PowerShell\7\pwsh.exe" `, false],
  ['conhost', String.raw`\??\C:\Windows\system32\conhost.exe 0x4`, false],
  ['node', String.raw`"C:\Program Files\nodejs\node.exe"`, true],
  ['zsh', '-zsh', false],
])('closing a pane asks about %s, started as %s: %s', (name, command, missed) => {
  expect(wouldBeMissed({ name, command })).toBe(missed);
});
