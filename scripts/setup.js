// The steps that `npm start`, `npm run dev` and `npm test` share. Each does nothing when its result is current.
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { ensureElectron, missingLibraries } from './electron.js';
import { findProgram, isRoot, npm, root, run, SetupError } from './processes.js';

/** @param {string} stamp @param {string} state @param {string} name @param {() => boolean} step */
function unlessCurrent(stamp, state, name, step) {
  const path = join(root, stamp);
  const digest = createHash('sha256').update(state).digest('hex');
  if (existsSync(path) && readFileSync(path, 'utf8') === digest) return;
  console.error(`${name}…`);
  if (!step()) throw new SetupError(`${name} failed; the cause is above.`);
  writeFileSync(path, digest);
}

/** @param {string[]} packages Debian package names */
export function installSystemPackages(packages) {
  if (packages.length === 0) return;
  const names = packages.join(' ');
  if (!findProgram('apt-get'))
    throw new SetupError(`Install these with your package manager, then try again: ${names}`);
  /** @type {(...args: string[]) => boolean} */
  const apt = (...args) => {
    const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    return isRoot ? run('env', command) : run('sudo', ['-n', 'env', ...command]);
  };
  console.error(`Installing ${names}…`);
  if (apt('update') && apt('install', '-y', '--no-install-recommends', ...packages)) return;
  throw new SetupError(
    `Run this, then try again:\n\n  sudo apt-get update && sudo apt-get install -y ${names}\n`,
  );
}

export function installPackages() {
  const lock = readFileSync(join(root, 'package-lock.json'), 'utf8');
  // Both native modules ship prebuilt, so no install script, and no compiler, is needed.
  unlessCurrent('node_modules/.installed', lock, 'Installing packages', () =>
    npm('ci', '--include=dev', '--ignore-scripts', '--loglevel=error'),
  );
}

/** Installs the npm packages and an Electron that can run here. @returns {string} Electron's path */
export function install() {
  installPackages();
  const electron = ensureElectron();
  if (missingLibraries(electron).length > 0) {
    // Chromium's package depends on every library that Electron needs, whatever this release calls them.
    installSystemPackages(['chromium']);
    const missing = missingLibraries(electron);
    if (missing.length > 0)
      throw new SetupError(`Electron needs these system libraries: ${missing.join(', ')}`);
  }
  return electron;
}

/**
 * Gives another folder a package.json and the locked versions of the packages that it needs at run time.
 * @param {string} folder @param {object} manifest
 */
export function installRuntimePackages(folder, manifest) {
  const lock = join(folder, 'package-lock.json');
  rmSync(join(folder, 'node_modules'), { recursive: true, force: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2));
  copyFileSync(join(root, 'package-lock.json'), lock);
  const flags = ['--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!npm('install', '--prefix', folder, ...flags))
    throw new SetupError('Installing the runtime packages failed; the cause is above.');
  rmSync(lock);
}

/**
 * @returns {{ name: string, version: string, description: string, desktopName: string, dependencies: Record<string, string> }}
 * package.json, without what only a checkout uses
 */
export function runtimeManifest() {
  const {
    scripts: _scripts,
    devDependencies: _tools,
    ...rest
  } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return rest;
}

export function build() {
  const sources = ['src', 'resources', 'extensions'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, String(name))),
  );
  const state = [...sources, 'package-lock.json', 'electron.vite.config.ts', 'scripts/build-extensions.js']
    .map((name) => `${name} ${statSync(join(root, name)).mtimeMs}`)
    .join('\n');
  unlessCurrent('out/.built', state, 'Building', () => npm('run', '--silent', 'build'));
}
