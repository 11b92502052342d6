// Sets the demo up: a home with a sample project in it, a data folder, and the panes.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { BUG, FIX, REQUEST } from './story.js';
import { TASKS } from './tasks.js';

/** @typedef {{ home: string, dataFolder: string }} Folders */

const POLL_MS = 50;
const AGENT = 'Scripted demo';
const BROKEN = 'simpler-total';
/** These would lead a program back to the person's own files, repository or Tandem. */
const PERSONAL =
  /^(TANDEM_(?!DEMO_)|GIT_|XDG_(CONFIG|CACHE|DATA|STATE)_HOME$|(BASH_ENV|HISTFILE|ZDOTDIR|ELECTRON_RUN_AS_NODE)$)/;
const PROFILE = String.raw`PS1='\[\e[34m\]\w\[\e[0m\] $ '
unset PROMPT_COMMAND
PATH="$PATH:$TANDEM_DEMO_NODE"
`;

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** @param {Folders} folders @param {NodeJS.ProcessEnv} inherited @returns {NodeJS.ProcessEnv} the app's environment */
export function prepare({ home, dataFolder }, inherited) {
  const env = {
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !PERSONAL.test(name))),
    HOME: home,
    TANDEM_HOME: dataFolder,
    TANDEM_DEMO_NODE: dirname(process.execPath),
    ...(process.platform === 'win32'
      ? { USERPROFILE: home, APPDATA: join(home, 'AppData') }
      : { SHELL: '/bin/bash', BASH_SILENCE_DEPRECATION_WARNING: '1' }),
  };
  const cwd = join(home, 'shop');
  cpSync(beside('project'), cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }\n');
  writeFileSync(join(home, '.bash_profile'), PROFILE);
  writeFileSync(join(home, '.hushlogin'), '');
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Demo\nemail = demo@example.com\n');
  /** @param {string[]} args */
  const git = (...args) => execFileSync('git', args, { cwd, env, stdio: 'pipe' });
  git('init', '-b', 'main');
  git('add', '.');
  git('commit', '-m', 'Add a cart');
  // The first agent's task is on a branch, so that the others start from tests that pass.
  git('switch', '-c', BROKEN);
  writeFileSync(join(cwd, 'cart.js'), readFileSync(join(cwd, 'cart.js'), 'utf8').replace(FIX, BUG));
  git('commit', '-am', 'Simplify the total');
  git('switch', 'main');
  mkdirSync(dataFolder, { recursive: true });
  const settings = {
    'agents.acp': { [AGENT]: [process.execPath, beside('agent.js')] },
    'remote.host': '127.0.0.1',
  };
  writeFileSync(join(dataFolder, 'settings.json'), JSON.stringify(settings, null, 2));
  return env;
}

/** Opens the panes in the running app, each agent with its task. @param {Folders} folders */
export async function arrange({ home, dataFolder }) {
  const { url, key } = JSON.parse(readFileSync(join(dataFolder, 'instance.json'), 'utf8'));
  /** @param {string} method @param {string} path @param {object} [body] */
  const call = async (method, path, body) => {
    const headers = { 'X-AuthKey': key };
    const response = await fetch(`${url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
    return JSON.parse(text);
  };
  const cwd = join(home, 'shop');
  /** @param {object} fields @returns {Promise<string>} */
  const open = async (fields) => (await call('POST', 'panes', { view: 'term', cwd, ...fields })).block_id;

  await call('POST', 'app/welcome', { show: false });
  const [first] = (await call('GET', 'panes')).panes;
  await call('PATCH', `workspaces/${first.workspace_id}`, { name: 'shop', folder: cwd });
  /** @param {string} prompt @param {object} [fields] */
  const start = (prompt, fields) =>
    open({ view: 'agent', provider: AGENT, prompt, worktree: true, ...fields });
  const agent = await start(REQUEST, { base: BROKEN });
  await call('DELETE', `panes/${first.block_id}`, {});
  // The project's commands are the demo's own.
  for (let asked; !asked; await sleep(POLL_MS)) {
    [asked] = (await call('GET', 'approvals')).approvals;
    if (asked) await call('POST', `approvals/${asked.id}`, { allow: true });
  }
  const [worktree] = (await call('GET', 'worktrees')).worktrees;
  await call('POST', `worktrees/${worktree.id}/checks/after-turns`, { enabled: true });
  for (const task of TASKS.keys()) await start(task);
  await open({ title: 'web', command: [process.execPath, 'server.js'] });
  await open({});
  await call('POST', `panes/${agent}/drawer`, {});
  await call('PATCH', `panes/${agent}`, { drawer_open: true, drawer_ratio: 0.3 });
  await call('POST', `panes/${agent}/focus`, {});
  return agent;
}
