// `npm run test:install`: installs Tandem in each of its four ways, outside the checkout, and uses each install.
import { join } from 'node:path';
import { cachePath } from './cache.js';
import { findProgram, main, root, run, SetupError } from './processes.js';
import { install, installSystemPackages } from './setup.js';
import { installTestTools } from './test-tools.js';

/** Program, and the Debian package that has it. The first two bring what the .deb needs beyond Electron's libraries. */
const PROGRAMS = {
  'notify-send': 'libnotify-bin',
  'xdg-open': 'xdg-utils',
  'desktop-file-validate': 'desktop-file-utils',
  weston: 'weston',
};

await main(() => {
  if (process.platform !== 'linux') throw new SetupError('These tests run only on Linux.');
  const electron = install();
  installSystemPackages(
    Object.entries(PROGRAMS).flatMap(([program, name]) => (findProgram(program) ? [] : [name])),
  );
  const playwright = [join(root, 'node_modules/@playwright/test/cli.js'), 'test', '-c', 'e2e/install'];
  const env = {
    ...installTestTools(),
    TANDEM_TEST_ELECTRON: electron,
    // Each test has a HOME of its own, and would otherwise fetch Electron afresh.
    XDG_CACHE_HOME: join(cachePath(''), '..'),
  };
  if (!run(process.execPath, [...playwright, ...process.argv.slice(2)], { env })) process.exitCode = 1;
});
