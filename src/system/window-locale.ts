// In an ASCII locale, Chromium silently drops a picked file whose name is not ASCII. It reads the locale before any
// script runs, so the command lends it another, and the app gives that back before it starts any shell.
import { spawnSync } from 'node:child_process';
import { url as debuggerUrl } from 'node:inspector';

/** Holds the person's own `LC_ALL` meanwhile. */
const KEPT = 'TANDEM_OWN_LC_ALL';

/** The system is asked, because a locale that is named but not installed is ASCII too. */
function isAscii(env: NodeJS.ProcessEnv): boolean {
  const { stdout } = spawnSync('locale', ['charmap'], { env, encoding: 'utf8' });
  return /^(ANSI_X3|(US-)?ASCII)/.test(stdout ?? '');
}

export function withWindowLocale(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!env.LC_ALL && !env.LC_CTYPE && !env.LANG) return { ...env, LANG: 'C.UTF-8' };
  return isAscii(env) ? { ...env, LC_ALL: 'C.UTF-8', [KEPT]: env.LC_ALL ?? '' } : env;
}

/** For an app that was not started by the command. It keeps its process, but a debugger would lose its connection. */
export function restartInWindowLocale(): void {
  if (process.platform !== 'linux' || KEPT in process.env || debuggerUrl()) return;
  const env = withWindowLocale(process.env);
  if (env !== process.env) process.execve?.(process.execPath, process.argv, env);
}

export function restoreLocale(env: NodeJS.ProcessEnv): void {
  const own = env[KEPT];
  if (own === undefined) return;
  delete env[KEPT];
  if (own) env.LC_ALL = own;
  else delete env.LC_ALL;
}
