// The hooks for shells that cannot run here. Linux's bash stands in for Git Bash, since Wine cannot fork it, and
// PowerShell 7's parser for Windows PowerShell 5.1. `npm run test:windows` runs PowerShell 7 as a Windows program.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ShellId } from '@shared/ids';
import { DEFAULT_APPEARANCE } from '@shared/themes';
import { UNSEEN } from '@system/processes/sight';
import { runningCommand } from '@system/programs';
import { PLAIN_ENV, system } from '@test/support/pty/terminal';
import { openShared } from '@test/support/sharing/shared';
import { fakeSystem } from '@test/support/system/fake-system';
import { scratchFolder } from '@test/support/system/scratch';
import { spawnPty } from '../pty/spawn';
import { Sharing } from '../sharing/sharing';
import { Shell } from '../shells/shell';
import { installScripts, SCRIPTS, withIntegration } from './inject';

function startGitBash(profile = '') {
  const home = scratchFolder();
  writeFileSync(join(home, '.bash_profile'), `PS1='$ '\n${profile}`);
  installScripts(home);
  const env = { ...PLAIN_ENV, HOME: home, OSTYPE: 'msys' };
  const folders = { scripts: home, bin: 'C:\\Tandem\\bin' };
  const launch = withIntegration(fakeSystem('windows'), { file: 'bash', args: ['-l'], env }, folders, true);
  const size = { rows: 5, cols: 100 };
  const shell = new Shell({
    id: ShellId.parse('git-bash'),
    generation: 1,
    program: 'bash',
    remote: undefined,
    integration: launch.integration,
    guards: [],
    cwd: home,
    size,
    scrollback: 100,
    windows: true,
    appearance: () => DEFAULT_APPEARANCE,
    look: async () => UNSEEN,
    connect: (events) => spawnPty(system, { ...launch, cwd: home, size }, events),
  });
  onTestFinished(() => shell.dispose());
  const sharing = new Sharing(system, shell);
  return { shell, run: (command: string) => sharing.run(command, 30_000, new AbortController().signal) };
}

test("Git Bash shows an agent's command, keeps its PATH, and has its directory told as Windows spells it", async () => {
  const { shell, run } = startGitBash();
  expect(await run('echo $((6 * 7))')).toMatchObject({ state: 'done', exit_code: 0, output: '42' });
  expect(shell.output.screen.text().lines).toContain('echo $((6 * 7))');
  expect((await run('echo "$PATH"')).output).not.toContain('C:');
  expect(await run('PWD=/d/my/project')).toMatchObject({ cwd: 'D:\\my\\project' });
});

test('a screen that grows taller keeps its rows where ConPTY has them', async () => {
  const { shell, run } = startGitBash();
  await run('seq 20');
  const before = shell.output.screen.text();
  shell.sizing.request({ rows: 12, cols: 100 });
  const { lines, cursor } = shell.output.screen.text();
  expect([lines.length, lines[0], cursor.row]).toEqual([12, before.lines[0], before.cursor.row]);
});

test("with no line editor, the answer to the console's own question is not cleared with a key that is text there", async () => {
  const { run } = startGitBash('set +o emacs; stty kill undef');
  await run(String.raw`stty -echo; printf '\e[6n'; read -d R; stty echo`);
  expect(await run('echo next')).toMatchObject({ state: 'done', output: 'next' });
});

test("a strict PowerShell runs a command from vi's command mode, and tells only a directory of the disk", async () => {
  const profile = 'Set-StrictMode -Version Latest; Set-PSReadLineOption -EditMode Vi -ViModeIndicator Cursor';
  const { tandem, shell, run, wait } = await openShared('pwsh', profile);
  await wait('ready');
  const { log } = tandem.shell(shell).output;
  const before = log.end;
  await tandem.type(shell, '\x1b');
  await expect.poll(() => log.end).toBeGreaterThan(before);
  await wait('ready');
  expect(await run('Set-Location /usr; Set-Location Variable:')).toMatchObject({ exit_code: 0, cwd: '/usr' });
});

test('what Tandem gives PowerShell is ASCII, and has nothing that came after version 5.1', () => {
  const scripts = [SCRIPTS['powershell.ps1'], runningCommand('pwsh', 'ls').args.at(-1)].join('\n');
  expect(scripts).toMatch(/^[\0-\x7f]+$/);
  expect(scripts.replaceAll(/^ *#.*/gm, '')).not.toMatch(
    /`e|`u\{|\$Is(Windows|Linux|MacOS|CoreCLR)|\$PSStyle|-Parallel|-AsHashtable/i,
  );
  const listing = `$tokens = $errors = $null
    $null = [Management.Automation.Language.Parser]::ParseInput([Console]::In.ReadToEnd(), [ref]$tokens, [ref]$errors)
    $tokens.Kind + $errors.Count | Select-Object -Unique | ForEach-Object ToString`;
  const { file, args } = runningCommand('pwsh', listing);
  const kinds = execFileSync(file, args, { input: scripts, encoding: 'utf8' }).trim().split('\n');
  expect(kinds).toEqual(expect.arrayContaining(['Function', '0']));
  expect(kinds.filter((kind) => /^(AndAnd|OrOr|Question.*|Clean)$/.test(kind))).toEqual([]);
});

test('PowerShell without PSReadLine, as under a screen reader, still gives results', async () => {
  const profile = 'Remove-Module PSReadLine; function prompt { "$?> " }';
  const { tandem, shell, run, wait } = await openShared('pwsh', profile);
  expect(await run('"é語"; sh -c "exit 3"')).toMatchObject({ state: 'done', exit_code: 3, output: 'é語' });
  await tandem.shows(shell, /False>$/);
  await tandem.type(shell, '6 * 7\r');
  await tandem.shows(shell, '42');
  expect((await wait('ready')).notes).toEqual([expect.stringMatching(/"6 \* 7".*exit code 0/)]);
  expect(await run('Set-Location /usr')).toMatchObject({ state: 'done', exit_code: 0, cwd: '/usr' });
  await tandem.shows(shell, /True>$/);
});

test("an answer that no program read is cleared from PowerShell's line, with Windows' keys too", async () => {
  const { run } = await openShared('pwsh', 'Set-PSReadLineOption -EditMode Windows');
  await run('[Console]::Write("$([char]27)[>c"); Start-Sleep -Milliseconds 100');
  expect(await run('"next"')).toMatchObject({ state: 'done', output: 'next' });
});
