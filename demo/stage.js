// Sets the demo up: a home with a sample project in it, a data folder, and the panes.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { REQUEST } from './story.js';

/** @typedef {{ home: string, dataFolder: string }} Folders */

const AGENT = 'Scripted demo';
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
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '.'],
    ['commit', '-m', 'Add a cart'],
  ])
    execFileSync('git', args, { cwd, env, stdio: 'pipe' });
  mkdirSync(dataFolder, { recursive: true });
  const settings = {
    'agents.acp': { [AGENT]: [process.execPath, beside('agent.js')] },
    'remote.host': '127.0.0.1',
  };
  writeFileSync(join(dataFolder, 'settings.json'), JSON.stringify(settings, null, 2));
  return env;
}

/** Opens the panes in the running app, and sends the first message. @param {Folders} folders */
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
  const agent = await open({ view: 'agent', provider: AGENT, title: AGENT });
  await call('DELETE', `panes/${first.block_id}`, {});
  const tests = await open({
    title: 'tests',
    command: [process.execPath, 'watch.js'],
    from: agent,
    edge: 'right',
  });
  await open({ title: 'orders', command: [process.execPath, 'orders.js'], from: tests, edge: 'bottom' });
  await call('POST', `panes/${agent}/drawer`, {});
  await call('PATCH', `panes/${agent}`, { drawer_open: true, drawer_ratio: 0.3 });
  await call('POST', `panes/${agent}/focus`, {});
  await call('POST', `panes/${agent}/messages`, { text: REQUEST });
  return agent;
}
