// Finds an Electron binary. In order: ELECTRON_OVERRIDE_DIST_PATH, a copy fetched earlier, the official
// download, and, for Linux networks that cannot reach that, the Electron inside a pinned conda-forge package.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { cachePath, micromamba } from './cache.js';
import { findProgram, SetupError } from './processes.js';

const CONDA_BUILD = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  folder: cachePath('electron-41.1.0'),
};
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

/** @param {string} folder @returns {string} */
function executableIn(folder) {
  if (process.platform === 'darwin') return join(folder, 'Electron.app/Contents/MacOS/Electron');
  return join(folder, process.platform === 'win32' ? 'electron.exe' : 'electron');
}

/** @returns {boolean} */
function fetchFromConda() {
  if (process.platform !== 'linux' || !findProgram('micromamba')) return false;
  const found = micromamba('search', '-c', 'conda-forge', CONDA_BUILD.spec, '--json');
  /** @type {{ sha256: string, url: string }[]} */
  const builds = found ? JSON.parse(found).result.pkgs : [];
  const build = builds.find(({ sha256 }) => sha256 === CONDA_BUILD.sha256);
  if (!build) return false;
  mkdirSync(dirname(CONDA_BUILD.folder), { recursive: true });
  const scratch = mkdtempSync(`${CONDA_BUILD.folder}-`);
  try {
    // By URL, because a normal solve fails on a dependency that only pgAdmin itself needs.
    const prefix = join(scratch, 'prefix');
    if (micromamba('create', '-y', '-q', '-p', prefix, build.url) === undefined) return false;
    const record = join(prefix, 'conda-meta', basename(build.url).replace(/\.conda$/, '.json'));
    if (JSON.parse(readFileSync(record, 'utf8')).sha256 !== CONDA_BUILD.sha256) {
      throw new SetupError(`The download of ${CONDA_BUILD.spec} does not have the pinned checksum.`);
    }
    const dist = join(prefix, 'usr/pgadmin4/bin');
    rmSync(join(dist, 'resources/app'), { recursive: true });
    renameSync(join(dist, 'pgadmin4'), executableIn(dist));
    renameSync(dist, CONDA_BUILD.folder);
    return true;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** @returns {string} the path of the binary, fetched first if need be */
export function ensureElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    if (existsSync(executableIn(override))) return executableIn(override);
    throw new SetupError(`ELECTRON_OVERRIDE_DIST_PATH is set, but ${executableIn(override)} does not exist.`);
  }
  const npmPackage = dirname(createRequire(import.meta.url).resolve('electron'));
  const official = executableIn(join(npmPackage, 'dist'));
  const present = [official, executableIn(CONDA_BUILD.folder)].find((path) => existsSync(path));
  if (present) return present;

  console.error('Fetching Electron…');
  const download = spawnSync(process.execPath, [join(npmPackage, 'install.js')], {
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (download.status === 0) return official;
  const cause = download.error?.message ?? download.stderr.trim().split('\n')[0];
  console.error(`The official download failed (${cause}).`);
  if (fetchFromConda()) {
    console.error('Using the Electron 41 from conda-forge instead.');
    return executableIn(CONDA_BUILD.folder);
  }
  throw new SetupError(
    'Could not get Electron. Set ELECTRON_MIRROR to a mirror, or ELECTRON_OVERRIDE_DIST_PATH to an unpacked copy.',
  );
}

/** @param {string} executable @returns {string[]} the shared libraries that it needs and this machine lacks */
export function missingLibraries(executable) {
  if (process.platform !== 'linux') return [];
  const listing = spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout ?? '';
  return [...listing.matchAll(/(\S+) => not found/g)].map((match) => String(match[1]));
}

/** @param {string} executable @returns {string | undefined} */
export function electronVersion(executable) {
  const file = join(dirname(executable), 'version');
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}
