import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeSystem } from '@test/support/system/fake-system';
import { scratchFolder } from '@test/support/system/scratch';
import { currentSystem } from './system';
import { writeTandemCommand } from './tandem-command';

test('the launcher replaces an earlier one, and passes on arguments and the exit code', () => {
  const root = scratchFolder();
  const [folder, script] = [join(root, 'bin'), join(root, `it's a "$cli".cjs`)];
  writeFileSync(script, 'console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 3');
  writeTandemCommand(currentSystem(), folder, { runtime: '/old', script: '/old' });
  writeTandemCommand(currentSystem(), folder, { runtime: process.execPath, script });
  const args = ['a b', '', '$HOME'];
  const { status, stdout } = spawnSync(join(folder, 'tandem'), args, { env: {}, encoding: 'utf8' });
  expect([status, JSON.parse(stdout)]).toEqual([3, args]);
  expect(readdirSync(folder)).toEqual(['tandem']);
});

test('a stand-in for Windows also gets a batch file', () => {
  const folder = scratchFolder();
  const target = { runtime: 'C:\\Users\\ada\\Tandem.exe', script: 'D:\\100%\\cli.js' };
  writeTandemCommand(fakeSystem('windows'), folder, target);
  expect(readFileSync(join(folder, 'tandem.cmd'), 'utf8')).toContain(
    '=1\r\nset "TANDEM_RUNTIME=%USERPROFILE%\\Tandem.exe"\r\nset "TANDEM_SCRIPT=D:\\100%%\\cli.js"\r\n',
  );
  expect(readFileSync(join(folder, 'tandem'), 'utf8')).toContain("'D:/100%/cli.js'");
});

// Wine's cmd reads a batch file in one code page whatever chcp says, so only the text can be checked.
test('the batch file has a path that is not ASCII read as UTF-8, and puts the code page back', () => {
  const folder = scratchFolder();
  writeTandemCommand(fakeSystem('windows'), folder, {
    runtime: 'D:\\项目\\Tandem.exe',
    script: 'D:\\cli.js',
  });
  expect(readFileSync(join(folder, 'tandem.cmd'), 'utf8')).toMatch(
    /set TANDEM_PAGE=.*chcp 65001.*D:\\项目.*chcp %TANDEM_PAGE%.*%\*/s,
  );
});
