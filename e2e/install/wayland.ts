// A real Wayland compositor, with no screen and no X server.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../test/support/wait';

export async function startWayland(scratch: string) {
  const env = { XDG_RUNTIME_DIR: join(scratch, 'run'), WAYLAND_DISPLAY: 'wayland-test' };
  mkdirSync(env.XDG_RUNTIME_DIR, { mode: 0o700 });
  const screen = ['--backend=headless-backend.so', '--use-pixman', '--width=1920', '--height=1200'];
  const compositor = spawn('weston', [...screen, '--no-config', `--socket=${env.WAYLAND_DISPLAY}`], {
    env: { PATH: process.env.PATH, HOME: scratch, XDG_RUNTIME_DIR: env.XDG_RUNTIME_DIR },
    stdio: 'ignore',
  });
  await until(() => existsSync(join(env.XDG_RUNTIME_DIR, env.WAYLAND_DISPLAY)), Boolean);
  return { compositor, env };
}
