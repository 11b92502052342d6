// The guards' files in the data folder. They are checked at every guarded start, since a tool may have written there.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { singleQuote } from '@system/paths';
import { replaceFile } from '@system/replace-file';
import type { System } from '@system/system';
import git from '../../../../resources/guards/git.sh?raw';
import hook from '../../../../resources/guards/hook.sh?raw';
import unguarded from '../../../../resources/guards/unguarded.sh?raw';

/** Not push-to-checkout, whose mere presence changes what git does. Git drops the guard for a push's receiving end. */
const HOOKS = `
  applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit
  pre-rebase post-checkout post-merge post-rewrite pre-push pre-auto-gc reference-transaction post-index-change
  pre-receive update proc-receive post-receive post-update sendemail-validate
  p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`
  .trim()
  .split(/\s+/);
/** Read and run, but not write. */
const SCRIPT_MODE = 0o500;
/** With no token in its config, gh takes the person's from the system keyring. This one opens nothing. */
const GH_FILES = {
  'config.yml': 'version: "1"\n',
  'hosts.yml': 'github.com:\n  user: nobody\n  oauth_token: withheld-by-the-tandem-github-guard\n',
};

/** As sh and git take a path on every system. */
function forGit(system: System, path: string): string {
  return system.os === 'windows' ? path.replaceAll('\\', '/') : path;
}

/** Leaves the folder with this script under each name, and nothing else. */
function installScript(folder: string, names: readonly string[], setting: string, body: string): void {
  const text = `${unguarded}\ntandem_setting=${singleQuote(setting)}\n${body}`.replaceAll('\r\n', '\n');
  const isIntact = (path: string): boolean => {
    const found = statSync(path, { throwIfNoEntry: false });
    const runs = process.platform === 'win32' || ((found?.mode ?? 0) & SCRIPT_MODE) === SCRIPT_MODE;
    return found?.isFile() === true && runs && readFileSync(path, 'utf8') === text;
  };
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of new Set([...readdirSync(folder), ...names])) {
    const path = join(folder, name);
    if (names.includes(name) && isIntact(path)) continue;
    rmSync(path, { recursive: true, force: true });
    if (names.includes(name)) replaceFile(path, text, { mode: SCRIPT_MODE });
  }
}

/** The scripts know both folders by name. `setting` turns the hooks on, and is quoted as git quotes it. */
export function installPublishGuard(
  system: System,
  folder: string,
  binFolder: string,
): { setting: string; wrapper: string } {
  const hooks = join(folder, 'git-hooks');
  const wrapper = join(folder, 'git-wrapper');
  const command = singleQuote(forGit(system, join(binFolder, 'tandem')));
  const setting = singleQuote(`core.hooksPath=${forGit(system, hooks)}`);
  installScript(hooks, HOOKS, setting, `tandem_command=${command}\n\n${hook}`);
  installScript(wrapper, ['git'], setting, git);
  return { setting, wrapper };
}

/** Gives gh's config folder. A login that was made there on purpose stays. */
export function installGithubGuard(folder: string): string {
  const config = join(folder, 'gh');
  mkdirSync(config, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(GH_FILES)) {
    const path = join(config, name);
    // Logging out leaves an empty map.
    if (!existsSync(path) || !readFileSync(path, 'utf8').includes(':')) replaceFile(path, text);
  }
  return config;
}
