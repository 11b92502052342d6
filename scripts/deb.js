// Makes a Debian package of the unpacked app, with dpkg's own tools. electron-builder's target would download fpm.
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram, root, SetupError } from './processes.js';
import { installSystemPackages } from './setup.js';

/** @typedef {{ name: string, version: string, description: string, desktopName: string }} Manifest */

const SOURCES = join(root, 'resources/package/linux');
const WORK = join(root, 'dist/deb');
/** dpkg-shlibdeps expects a package's files here. */
const TREE = join(WORK, 'debian/tandem');
const APP = 'opt/Tandem';

/** Electron loads the one for notifications and runs the other to open links, so no binary names them. */
const ALSO_DEPENDS = ['libnotify4', 'xdg-utils'];
/** For worktrees, other machines, durable shells, and asking whether the desktop has a tray. */
const RECOMMENDS = ['git', 'openssh-client', 'tmux', 'dbus-bin'];

/** @param {string} file @param {string[]} args @returns {string} what it printed */
function tool(file, ...args) {
  const { status, stdout, stderr, error } = spawnSync(file, args, { cwd: WORK, encoding: 'utf8' });
  if (status !== 0) throw new SetupError(`${file} failed: ${error?.message ?? stderr}`);
  return stdout.trim();
}

/** @returns {string[]} every file, folder and link of the package */
const contents = () => readdirSync(TREE, { recursive: true }).map((name) => join(TREE, String(name)));

/** @param {string} unpacked @param {Manifest} manifest */
function layOut(unpacked, { name, desktopName }) {
  const icon = desktopName.replace(/\.desktop$/, '.png');
  for (const [path, source] of Object.entries({
    [APP]: unpacked,
    [`${APP}/resources/apparmor-profile`]: join(SOURCES, 'apparmor-profile'),
    [`usr/share/applications/${desktopName}`]: join(SOURCES, desktopName),
    [`usr/share/icons/hicolor/512x512/apps/${icon}`]: join(root, 'resources/icon.png'),
    [`usr/share/doc/${name}/copyright`]: join(root, 'LICENSE'),
    'DEBIAN/postinst': join(SOURCES, 'postinst'),
    'DEBIAN/postrm': join(SOURCES, 'postrm'),
  }))
    cpSync(source, join(TREE, path), { recursive: true, verbatimSymlinks: true });
  // The Electron from conda-forge has a link into the machine that built it.
  for (const path of contents()) if (!existsSync(path)) rmSync(path);
  // Whatever the builder's umask, every user can read the files and only root can change them.
  for (const path of [TREE, ...contents()]) chmodSync(path, lstatSync(path).mode & 0o100 ? 0o755 : 0o644);
  // Where a user may not make namespaces, this helper makes them for Chromium's sandbox.
  chmodSync(join(TREE, APP, 'chrome-sandbox'), 0o4755);

  const command = join(TREE, 'usr/bin/tandem');
  mkdirSync(dirname(command));
  chmodSync(dirname(command), 0o755);
  symlinkSync(`/${APP}/resources/bin/tandem`, command);
}

/** @returns {string[]} the packages with the libraries that the programs and native modules link to */
function linkedPackages() {
  const programs = ['tandem-desktop', 'chrome-sandbox', 'chrome_crashpad_handler'];
  const binaries = [
    ...programs.map((name) => join(TREE, APP, name)),
    ...contents().filter((path) => path.endsWith('.node')),
  ];
  writeFileSync(join(WORK, 'debian/control'), 'Source: tandem\n\nPackage: tandem\nArchitecture: any\n');
  const found = tool('dpkg-shlibdeps', '-O', '--warnings=0', `-l${join(TREE, APP)}`, ...binaries);
  // Ubuntu 24.04 and Debian 13 added "t64" to many names. Their packages provide the old names, which suit every release.
  return found.replace('shlibs:Depends=', '').replaceAll(/t64\b/g, '').split(', ');
}

/** @param {string} unpacked electron-builder's folder @param {Manifest} manifest @returns {string} the package's path */
export function makeDeb(unpacked, manifest) {
  if (!findProgram('dpkg-shlibdeps')) installSystemPackages(['dpkg-dev']);
  rmSync(WORK, { recursive: true, force: true });
  layOut(unpacked, manifest);
  const fields = {
    Package: manifest.name,
    // To dpkg, a tilde is what makes a prerelease older than its release.
    Version: manifest.version.replace('-', '~'),
    Architecture: tool('dpkg', '--print-architecture'),
    Maintainer: 'The Tandem contributors',
    'Installed-Size': Math.ceil(contents().reduce((sum, path) => sum + lstatSync(path).size, 0) / 1024),
    Depends: [...linkedPackages(), ...ALSO_DEPENDS].join(', '),
    Recommends: RECOMMENDS.join(', '),
    Section: 'devel',
    Priority: 'optional',
    Description: manifest.description,
  };
  const control = Object.entries(fields).map(([field, value]) => `${field}: ${value}\n`);
  writeFileSync(join(TREE, 'DEBIAN/control'), control.join(''));
  const file = join(root, 'dist', `${manifest.name}_${manifest.version}_${fields.Architecture}.deb`);
  // xz, the default, is several times slower to make and to unpack.
  tool('dpkg-deb', '--root-owner-group', '-Zzstd', '-z9', '--build', TREE, file);
  rmSync(WORK, { recursive: true });
  return file;
}
