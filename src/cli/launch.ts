// Starts the app or the services, on Electron.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { withWindowLocale } from '@system/window-locale';
import { SANDBOX_FAULT, sandboxFix } from './sandbox';

/** Set by bin/tandem.js. Inside a pane the command already runs on Electron, and needs none. */
declare const findElectron: (() => string) | undefined;

export const electronPath = (): string =>
  process.versions.electron ? process.execPath : (findElectron?.() ?? 'electron');

/** Lets Electron take this process's place: signals go to it, and its exit code becomes ours. */
async function runElectron(args: string[], env: NodeJS.ProcessEnv): Promise<void> {
  const child = spawn(electronPath(), args, { stdio: 'inherit', env });
  // On Windows the console tells the child too, and a signal from here would kill it before it had saved anything.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
}

/** `build` is the folder of the built entry scripts. */
export function serve(build: string, args: string[] = []): Promise<void> {
  return runElectron([join(build, 'serve.js'), ...args], { ...process.env, ELECTRON_RUN_AS_NODE: '1' });
}

/** It outlasts this process and its terminal. */
export function serveInBackground(build: string): ChildProcess {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  return spawn(electronPath(), [join(build, 'serve.js')], { stdio: 'ignore', detached: true, env });
}

export function desktopEnvironment(
  { ELECTRON_RUN_AS_NODE: _asNode, ...env }: NodeJS.ProcessEnv,
  platform: string,
): NodeJS.ProcessEnv {
  return platform === 'linux' ? withWindowLocale(env) : env;
}

export const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

function chromiumFlags({ DISPLAY, WAYLAND_DISPLAY }: NodeJS.ProcessEnv): string[] {
  return [
    // Chromium refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    // Electron goes by XDG_SESSION_TYPE, which is `tty` under a compositor that was started from a console.
    ...(process.platform === 'linux' && WAYLAND_DISPLAY && !DISPLAY ? ['--ozone-platform=wayland'] : []),
  ];
}

async function runWindow(build: string, args: string[]): Promise<void> {
  const env = desktopEnvironment(process.env, process.platform);
  await runElectron([...chromiumFlags(env), join(build, '../..'), ...args], env);
  const fix = process.exitCode === 0 ? undefined : sandboxFix(electronPath());
  if (fix) console.error(`\n${SANDBOX_FAULT}\n${fix}`);
}

export function openApp(build: string, args: string[] = []): Promise<void> {
  if (hasDisplay()) return runWindow(build, args);
  console.log('There is no display, so Tandem runs without a window.');
  return serve(build, args);
}
