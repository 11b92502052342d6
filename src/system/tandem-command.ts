// Writes the `tandem` command that panes find on their PATH. It runs the CLI on Electron's own Node, so the
// user needs no other.
import { isAscii } from 'node:buffer';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { singleQuote } from './paths';
import { replaceFile } from './replace-file';
import type { System } from './system';

export interface LaunchTarget {
  runtime: string;
  script: string;
}

/** Windows gets the sh script too, for Git Bash. */
export function writeTandemCommand(
  system: System,
  folder: string,
  target: LaunchTarget,
  name = 'tandem',
): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  replaceFile(join(folder, name), shellScript(system, target), { mode: 0o755 });
  if (system.os === 'windows')
    replaceFile(join(folder, `${name}.cmd`), batchFile(system, target), { mode: 0o755 });
}

function shellScript(system: System, { runtime, script }: LaunchTarget): string {
  const quote = (path: string): string =>
    singleQuote(system.os === 'windows' ? path.replaceAll('\\', '/') : path);
  return `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quote(runtime)} ${quote(script)} "$@"\n`;
}

/** cmd reads each line of a batch file in the console's code page, which is put back before anything else runs. */
function inUtf8(lines: string[]): string[] {
  if (lines.every((line) => isAscii(Buffer.from(line)))) return lines;
  return [
    `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set TANDEM_PAGE=%%p`,
    'chcp 65001 <nul >nul',
    ...lines,
    'chcp %TANDEM_PAGE% <nul >nul',
  ];
}

function batchFile(system: System, { runtime, script }: LaunchTarget): string {
  // A user's name is the usual part of a path that is not ASCII, and a variable holds it in any code page.
  const spelt = (path: string): string => {
    const inHome = path.toLowerCase().startsWith(`${system.home.toLowerCase()}\\`);
    const rest = (inHome ? path.slice(system.home.length) : path).replaceAll('%', '%%');
    return `${inHome ? '%USERPROFILE%' : ''}${rest}`;
  };
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    'set ELECTRON_RUN_AS_NODE=1',
    ...inUtf8([`set "TANDEM_RUNTIME=${spelt(runtime)}"`, `set "TANDEM_SCRIPT=${spelt(script)}"`]),
    '"%TANDEM_RUNTIME%" "%TANDEM_SCRIPT%" %*',
    'exit /b %ERRORLEVEL%',
    '',
  ].join('\r\n');
}
