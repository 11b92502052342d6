// `npm run demo`: install, build, and open the app on the scripted demo, in a folder that is removed afterwards.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { arrange, prepare } from '../demo/stage.js';
import { findProgram, isRoot, main, root, SetupError } from './processes.js';
import { build, install } from './setup.js';

const POLL_MS = 50;

/** @param {string} electron @param {import('../demo/stage.js').Folders} folders */
async function show(electron, folders) {
  // With another HOME, X would not find its key, and macOS would ask about a missing keychain.
  const env = prepare(folders, { XAUTHORITY: join(homedir(), '.Xauthority'), ...process.env });
  const flags = ['--use-mock-keychain', ...(isRoot ? ['--no-sandbox'] : [])];
  const app = spawn(electron, [...flags, root], { stdio: 'inherit', env });
  const exited = once(app, 'exit');
  let stopped = false;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => (stopped = app.kill()));
  const running = () => app.exitCode === null && app.signalCode === null;
  try {
    while (running() && !existsSync(join(folders.dataFolder, 'instance.json'))) await sleep(POLL_MS);
    if (!running()) throw new SetupError('Tandem did not start. `npm start` may say why.');
    await arrange(folders);
    console.log('The demo is open. Quit it, or press Ctrl+C here, and everything that it made is removed.');
  } catch (error) {
    app.kill();
    if (!stopped) throw error;
  } finally {
    await exited;
  }
}

await main(async () => {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    throw new SetupError('The demo opens a window, and there is no display. docs/first-steps.md shows it.');
  if (!findProgram('git')) throw new SetupError('The demo needs git, which is not on your PATH.');
  const electron = install();
  build();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tandem-demo-')));
  try {
    await show(electron, { home: join(folder, 'home'), dataFolder: join(folder, 'data') });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
});
