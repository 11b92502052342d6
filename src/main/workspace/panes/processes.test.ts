// What a pane's processes are given, and what becomes of them.
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

function script(path: string, text: string): void {
  writeFileSync(path, `#!/bin/sh\n${text}\n`);
  chmodSync(path, 0o755);
}

const numberIn = (file: string) =>
  until(() => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0), Boolean);

const accepts = (port: number) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(!!socket.destroy())).on('error', () =>
      resolve(false),
    );
  });

test.each(['nohup', 'setsid'])(
  'closing a pane ends a server started with %s, and spares tmux and ssh-agent',
  async (detach) => {
    const tandem = await startTandem();
    const file = (name: string) => join(tandem.home, name);
    writeFileSync(
      file('server.cjs'),
      `const server = require('net').createServer().listen(0, '127.0.0.1', () =>
       require('fs').writeFileSync('port', String(server.address().port)));`,
    );
    script(
      file('wrapper'),
      `ELECTRON_RUN_AS_NODE=1 ${detach} "${process.execPath}" server.cjs > /dev/null 2>&1 &
     eval "$(ssh-agent -a agent.sock -s)"; echo $SSH_AGENT_PID > agent
     tmux -S tmux.sock -f /dev/null new -d -P -F '#{pid}' > tmux`,
    );
    const pane = await tandem.openPane();
    await tandem.type(pane, './wrapper\r');
    const [port, ...spared] = await Promise.all(
      ['port', 'agent', 'tmux'].map((name) => numberIn(file(name))),
    );
    onTestFinished(() => spared.filter(isAlive).forEach((pid) => process.kill(pid)));
    expect(await accepts(port!)).toBe(true);

    await tandem.owner.delete(`panes/${pane}`);
    expect(await accepts(port!)).toBe(false);
    expect(spared.map(isAlive)).toEqual([true, true]);
  },
);

test("a pane's environment has nothing from Tandem's launch, and keeps the user's own", async () => {
  const env = {
    ELECTRON_RUN_AS_NODE: '1',
    npm_lifecycle_event: 'start',
    npm_config_prefix: '/x',
    NODE_OPTIONS: '--no-warnings',
  };
  const tandem = await startTandem({ env });
  const pane = await tandem.openPane();
  await tandem.type(pane, 'env > env.txt; echo writ""ten\r');
  await tandem.shows(pane, 'written');
  const seen = readFileSync(join(tandem.home, 'env.txt'), 'utf8');
  expect(seen).not.toMatch(/^(ELECTRON|npm)_/m);
  expect(seen).not.toContain(tandem.owner.credential);
  expect(seen).toMatch(/^NODE_OPTIONS=--no-warnings$/m);
});

test.each([
  ['bash', '.bash_profile', 'export PATH="$HOME/tools:$PATH"'],
  ['zsh', '.zshrc', 'export PATH="$HOME/tools:$PATH"'],
  ['fish', '.config/fish/config.fish', 'set -x PATH ~/tools $PATH'],
])(
  'a tool that only the %s profile adds is found by shells and by commands',
  async (shell, profile, line) => {
    const tandem = await startTandem({ env: { PATH: '/usr/bin:/bin', SHELL: shell } });
    for (const folder of ['tools', '.config/fish']) mkdirSync(join(tandem.home, folder), { recursive: true });
    script(join(tandem.home, 'tools/only-here'), 'echo found the tool');
    writeFileSync(join(tandem.home, profile), `echo a chatty profile\n${line}\n`);

    const pane = await tandem.openPane();
    await tandem.shows(pane, /profile\n.*[$#%>]$/s);
    await tandem.type(pane, 'only-here\r');
    await tandem.shows(pane, 'found the tool');
    const command = await tandem.openPane({ command: ['only-here'] });
    await tandem.shows(command, 'found the tool');
    await expect.poll(async () => (await tandem.owner.get('panes')).panes.at(-1).status).toBe('done');
  },
);

test('with no LANG, zsh echoes 가나다 whole; an explicit locale is respected', async () => {
  const bare = await startTandem({ env: { SHELL: 'zsh' } });
  writeFileSync(join(bare.home, '.zshrc'), "PS1='$ '");
  const pane = await bare.openPane();
  await bare.shows(pane, PROMPT);
  await bare.type(pane, '가나다');
  await bare.shows(pane, '$ 가나다');

  const explicit = await startTandem({ env: { LANG: 'POSIX' } });
  await explicit.shows(await explicit.openPane({ command: ['printenv', 'LANG'] }), /^POSIX$/);
});

test('a shell named in the settings that is not there falls back to the login shell, and says so', async () => {
  const tandem = await startTandem({ settings: { 'shell.program': 'zssh', 'shell.args': ['--odd'] } });
  await tandem.shows(await tandem.openPane(), PROMPT);
  expect(tandem.reports).toEqual(['shell.program: "zssh" was not found, so panes start your login shell.']);
});

test('exit does not close a pane while something that it started is running', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.type(
    pane,
    'nohup sleep 608 > /dev/null 2>&1 & until [ "$(ps -o comm= -p $!)" = sleep ]; do :; done; exit 0\r',
  );
  await expect.poll(() => tandem.owner.get('panes')).toMatchObject({ panes: [{ status: 'done' }] });
  expect(await tandem.owner.post('processes')).toMatchObject({
    processes: [{ command: 'sleep 608', detached: true }],
  });
});

test.each(['bash', 'zsh', 'fish', 'dash', 'pwsh'])(
  'the tandem command is on the PATH in %s, whatever the profile did to it',
  async (shell) => {
    const tandem = await startTandem({ env: { SHELL: shell } });
    writeFileSync(join(tandem.home, '.zprofile'), 'PATH=/usr/bin:/bin');
    const pane = await tandem.openPane();
    await tandem.shows(pane, /[$#%>]$/);
    await tandem.type(
      pane,
      `/bin/sh -c 'command -v tandem; env | grep ^TANDEM_ | cut -d= -f1 | sort | xargs'\r`,
    );
    await tandem.shows(
      pane,
      `${join(tandem.dataFolder, 'bin/tandem')}\nTANDEM_MARK TANDEM_PANE TANDEM_TOKEN TANDEM_URL\n`,
    );
  },
);

test.each([
  ['echo beg""un; read line', true],
  ['(echo beg""un; read line)', true],
  ["PS1='beg''un' bash --norc", false],
])('whether `%s` is what the pane was running: %s', async (command, kept) => {
  const tandem = await startTandem();
  const id = await tandem.openPane();
  await tandem.type(id, `${command}\r`);
  await tandem.shows(id, 'begun');
  const pane = tandem.services.panes.get(id);
  await tandem.services.tracker.refresh(pane);
  expect(pane.record.running).toBe(kept ? command : null);
});
