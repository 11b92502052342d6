// Whether Electron and the native modules work here. They are tried in a process of their own, since they can crash it.
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { runProgram } from '@system/run';
import { version } from '../../../package.json';
import { electronPath, hasDisplay } from '../launch';
import { SANDBOX_FAULT, sandboxFix } from '../sandbox';
import { type Finding, note, ok, PATIENCE_MS, problem } from './finding';

/** What the database says, or why it could not. `devices` counts those that need the remote listener. */
export type Stored = { devices: number; remotePort: number } | { error: string };

interface Probed {
  electron: string;
  node: string;
  /** Each module that did not load, with the reason. */
  broken: [name: string, reason: string][];
  stored?: Stored;
}

const REINSTALL = 'Install Tandem again, without --omit=optional; see docs/install.md.';

/** Its arguments are a file of the build and the database. */
const PROBE = `
const [, entry, database] = process.argv;
const load = require('node:module').createRequire(entry);
const found = { electron: process.versions.electron, node: process.versions.node, broken: [] };
const reason = (error) => error.message.split('\\n')[0];
for (const [name, use] of Object.entries({
  'better-sqlite3': () => new (load('better-sqlite3'))(':memory:').close(),
  'node-pty': () => load('node-pty'),
  '@napi-rs/image': () => load('@napi-rs/image'),
})) {
  try { use(); } catch (error) { found.broken.push([name, reason(error)]); }
}
if (found.broken[0]?.[0] !== 'better-sqlite3' && require('node:fs').existsSync(database)) {
  let sqlite;
  try {
    // A read-only connection would make the -wal and -shm files and leave them. One that may write removes them.
    const readonly = require('node:fs').existsSync(database + '-wal');
    sqlite = new (load('better-sqlite3'))(database, { readonly, fileMustExist: true });
    const verdict = sqlite.pragma('quick_check(1)', { simple: true });
    if (verdict !== 'ok') throw new Error(verdict);
    const devices = sqlite.prepare('SELECT * FROM devices').all().filter(({ remote }) => remote !== 0).length;
    found.stored = sqlite.prepare('SELECT ? AS devices, remote_port AS remotePort FROM instance').get(devices);
  } catch (error) { found.stored = { error: reason(error) }; }
  sqlite?.close();
}
console.log(JSON.stringify(found));`;

async function probe(build: string, dataFolder: string): Promise<Probed> {
  const args = ['-e', PROBE, join(build, 'serve.js'), join(dataFolder, 'tandem.db')];
  const { code, signal, output, errors, stopped } = await runProgram(
    { file: electronPath(), args, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } },
    { timeoutMs: PATIENCE_MS },
  );
  if (stopped) throw new Error(`it did not answer in ${PATIENCE_MS / 1000} s`);
  if (code !== 0) throw new Error(errors.trim().split('\n')[0] || `it ended with ${signal ?? code}`);
  return JSON.parse(output) as Probed;
}

export async function checkRuntime(
  build: string,
  dataFolder: string,
): Promise<{ findings: Finding[]; stored?: Stored }> {
  let probed: Probed;
  try {
    probed = await probe(build, dataFolder);
  } catch (error) {
    const cause = messageOf(error);
    const fix = cause.includes('shared libraries')
      ? "Install your system's chromium package, which brings every library that Electron needs."
      : 'Point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron, or unset it to have one downloaded.';
    return { findings: [problem(`Electron does not run: ${cause}`, fix)] };
  }
  const { electron, node, broken, stored } = probed;
  const findings = [
    ok(`Tandem ${version} on Electron ${electron}, with Node ${node}`),
    ...broken.map(([name, reason]) => problem(`${name} does not load: ${reason}`, REINSTALL)),
  ];
  if (broken.length === 0) findings.push(ok('The modules for terminals, SQLite and images load'));
  if (!hasDisplay())
    findings.push(note('There is no display.', 'Use `tandem serve`, and `tandem login` for a browser.'));
  const fix = hasDisplay() && sandboxFix(electronPath());
  if (fix) findings.push(problem(SANDBOX_FAULT, fix));
  return { findings, stored };
}
