// `npm run package [-- TARGET…]`: builds the desktop app for this system and processor, into `dist`.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { makeDeb } from './deb.js';
import { macSigning } from './mac-signing.js';
import { findProgram, main, root, SetupError } from './processes.js';
import { build, install, installRuntimePackages, runtimeManifest } from './setup.js';

const STAGE = join(root, 'dist/stage');

/** The native modules come with their sources, and with a build for every system. ImageMagick has a 64-bit one too. */
function dropUnusedBuilds() {
  const drop = (/** @type {string} */ path) => rmSync(path, { recursive: true, force: true });
  drop(join(STAGE, 'node_modules/@imagemagick/magick-wasm/dist/x64'));
  for (const name of ['better-sqlite3', 'node-pty']) {
    const folder = join(STAGE, 'node_modules', name);
    for (const sources of ['deps', 'src', 'third_party']) drop(join(folder, sources));
    for (const file of readdirSync(join(folder, 'prebuilds')))
      if (!file.startsWith(`${process.platform}-${process.arch}`)) drop(join(folder, 'prebuilds', file));
  }
}

/** The image library needs this file, which a new Windows lacks. Microsoft lets an app bring its own copy. */
function addVisualCRuntime() {
  const name = 'vcruntime140.dll';
  const library = join(STAGE, `node_modules/@napi-rs/image-win32-${process.arch}-msvc`);
  const source = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);
  if (!existsSync(source)) throw new SetupError('Install the Visual C++ Redistributable, then try again.');
  cpSync(source, join(library, name));
}

/** Apart from the checkout, because there `electron` is a dependency, as `npm install -g` needs it to be. */
function stage() {
  rmSync(STAGE, { recursive: true, force: true });
  mkdirSync(STAGE, { recursive: true });
  for (const path of ['out', 'resources/icon.png', 'LICENSE'])
    cpSync(join(root, path), join(STAGE, path), { recursive: true });
  const manifest = runtimeManifest();
  delete manifest.dependencies.electron;
  installRuntimePackages(STAGE, { ...manifest, bin: undefined, files: undefined });
  dropUnusedBuilds();
  if (process.platform === 'win32') addVisualCRuntime();
}

/** @param {string[]} targets @returns {boolean} whether to make a .deb, which on Linux is the default if dpkg is there */
function wantsDeb(targets) {
  const possible = process.platform === 'linux' && findProgram('dpkg-deb') !== undefined;
  if (targets.includes('deb') && !possible) throw new SetupError('A .deb is made on Linux, with dpkg-deb.');
  return targets.includes('deb') || (targets.length === 0 && possible);
}

await main(async () => {
  const asked = process.argv.slice(2);
  const deb = wantsDeb(asked);
  const electron = install();
  const electronDist = process.platform === 'darwin' ? resolve(electron, '../../../..') : dirname(electron);
  const versionFile = join(electronDist, 'version');
  if (!existsSync(versionFile))
    throw new SetupError(`${electronDist} has no "version" file, so it is not a whole copy of Electron.`);
  build();
  stage();
  // Only now, since a fresh clone did not have it.
  const builder = await import('electron-builder');
  const targets = asked.filter((target) => target !== 'deb');
  await builder.build({
    projectDir: root,
    publish: 'never',
    targets: builder.Platform.current().createTarget(targets.length > 0 ? targets : null),
    config: {
      electronDist,
      electronVersion: readFileSync(versionFile, 'utf8').trim().replace(/^v/, ''),
      mac: macSigning(process.env),
    },
  });
  rmSync(STAGE, { recursive: true });
  const unpacked = join(root, `dist/linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`);
  if (deb) console.log(`Made ${makeDeb(unpacked, runtimeManifest())}`);
});
