// On Linux, Chromium's sandbox needs either user namespaces or a helper that is setuid root. Ubuntu 24.04 denies the
// first to any program without an AppArmor profile, and npm cannot install the second.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { singleQuote } from '@system/paths';

const SETUID = 0o4000;

/** Run by Electron, because AppArmor's answer depends on the program. With no `unshare` to ask, it prints nothing. */
const PROBE = `
const { status } = require('node:child_process').spawnSync('unshare', ['--user', '--map-root-user', 'true']);
if (status) console.log('denied');`;

export const SANDBOX_FAULT =
  "The window cannot open, because this system does not let Chromium's sandbox make user namespaces.";

/** What the user must do before `electron` can start its sandbox, if anything. Root runs without the sandbox. */
export function sandboxFix(electron: string): string | undefined {
  if (process.platform !== 'linux' || process.getuid?.() === 0) return undefined;
  const helper = join(electron, '../chrome-sandbox');
  const file = statSync(helper, { throwIfNoEntry: false });
  if (!file || (file.uid === 0 && file.mode & SETUID)) return undefined;
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  if (!spawnSync(electron, ['-e', PROBE], { env, encoding: 'utf8' }).stdout) return undefined;
  const path = singleQuote(helper);
  return `Install Tandem's .deb, or run this now and after each upgrade: sudo chown root ${path} && sudo chmod 4755 ${path}`;
}
