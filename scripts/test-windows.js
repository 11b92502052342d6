// `npm run test:windows`: runs the built product as a Windows program. Elsewhere than on Windows, that is under Wine.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cachePath, micromamba } from './cache.js';
import { findProgram, main, root, run, SetupError } from './processes.js';
import { build, install, installSystemPackages } from './setup.js';

/** @param {string} spec @param {string} program @returns {string} the path of that program in conda-forge's Windows build */
function windowsBuild(spec, program) {
  const prefix = cachePath(`windows-${spec.replace('=', '-')}`);
  const path = join(prefix, program);
  if (existsSync(path)) return path;
  console.error(`Installing ${spec} for Windows…`);
  micromamba('create', '-y', '-q', '-p', prefix, '--platform=win-64', '--no-deps', '-c', 'conda-forge', spec);
  if (existsSync(path)) return path;
  throw new SetupError(`The tests need ${spec} for Windows. Install micromamba, so that it can be fetched.`);
}

/** @returns {NodeJS.ProcessEnv} where the tests find the programs that Wine runs */
function installWine() {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new SetupError('These tests run on Windows, or under Wine on Linux for x64.');
  installSystemPackages(
    ['wine', 'wineserver', 'ld'].every(findProgram) ? [] : ['wine', 'wine64', 'binutils'],
  );
  return {
    TANDEM_TEST_WINE_NODE: windowsBuild('nodejs=22.22.2', 'node.exe'),
    TANDEM_TEST_WINE_PWSH: windowsBuild('powershell=7.5.4', 'powershell/pwsh.exe'),
  };
}

await main(() => {
  const electron = install();
  const env = { ...process.env, ...(process.platform !== 'win32' && installWine()) };
  build();
  const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '-c', 'test/windows/vitest.config.ts'];
  const options = { env: { ...env, ELECTRON_RUN_AS_NODE: '1', TANDEM_TEST_NODE: process.execPath } };
  if (!run(electron, [...vitest, ...process.argv.slice(2)], options)) process.exitCode = 1;
});
