// The built app in a process of its own, with nothing attached to it that a user would not have.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '../test/support/client.ts';
import { noEngines } from '../test/support/machines/no-engines.ts';
import { until } from '../test/support/wait.ts';

/** BENCH_APP names another checkout, already built, to measure in place of this one. */
export const ROOT = resolve(process.env.BENCH_APP ?? join(import.meta.dirname, '..'));

/** BENCH_PROFILES names a folder in which `tandem serve` leaves a processor profile. */
const PROFILING = process.env.BENCH_PROFILES
  ? ['--cpu-prof', `--cpu-prof-dir=${process.env.BENCH_PROFILES}`]
  : [];

export type Env = Record<string, string | undefined>;

export interface Running {
  pid: number;
  owner: Client;
  /** The environment that it was given, for a peer to run in the same one. */
  env: Env;
}

/** A HOME and a data folder of their own, as an environment. */
export async function withHome<T>(use: (env: Env) => Promise<T>, settings = {}): Promise<T> {
  const home = mkdtempSync(join(tmpdir(), 'tandem-bench-'));
  writeFileSync(join(home, '.bash_profile'), `PS1=\${BENCH_PROMPT-'$ '}\nunset HISTFILE\n`);
  const { PATH, DISPLAY, XAUTHORITY } = process.env;
  const own = { HOME: home, SHELL: '/bin/bash', LANG: 'C.UTF-8', TANDEM_HOME: join(home, 'data') };
  mkdirSync(own.TANDEM_HOME);
  writeFileSync(join(own.TANDEM_HOME, 'settings.json'), JSON.stringify(settings));
  try {
    return await use({ PATH, DISPLAY, XAUTHORITY, ...noEngines(home), ...own });
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Runs Electron for as long as `use` takes. */
export async function withElectron<T>(
  args: string[],
  env: Env,
  use: (child: ChildProcess) => Promise<T>,
): Promise<T> {
  const flags = process.getuid?.() === 0 && !env.ELECTRON_RUN_AS_NODE ? ['--no-sandbox'] : [];
  const child = spawn(process.execPath, [...flags, ...args], { env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  try {
    return await use(child);
  } finally {
    child.kill();
    await exited;
  }
}

/** Waits until the Tandem that was started with this environment is ready. */
export async function reach(env: Env): Promise<Running> {
  const file = join(env.TANDEM_HOME!, 'instance.json');
  await until(() => existsSync(file), Boolean);
  const { url, key, pid } = JSON.parse(readFileSync(file, 'utf8'));
  return { pid, owner: new Client(url, key), env };
}

export function withServer<T>(env: Env, use: (tandem: Running) => Promise<T>): Promise<T> {
  const args = [...PROFILING, join(ROOT, 'out/main/serve.js')];
  return withElectron(args, { ...env, ELECTRON_RUN_AS_NODE: '1' }, async () => use(await reach(env)));
}

/** Writes an Electron app to compare with, and gives its folder. */
export function writeApp({ HOME }: Env, files: Record<string, string>): string {
  const folder = join(HOME!, 'app');
  mkdirSync(folder);
  for (const [name, text] of Object.entries({ 'package.json': '{ "name": "empty" }', ...files }))
    writeFileSync(join(folder, name), text);
  return folder;
}

export function withTandem<T>(
  mode: 'desktop' | 'serve',
  use: (tandem: Running) => Promise<T>,
  { settings = {}, flags = [] as string[], env: more = {} } = {},
): Promise<T> {
  return withHome((home) => {
    const env = { ...home, ...more };
    return mode === 'desktop'
      ? withElectron([...flags, ROOT], env, async () => use(await reach(env)))
      : withServer(env, use);
  }, settings);
}
