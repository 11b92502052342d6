// Hosts made by `fakeHost` are stand-ins.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeSystem } from '@test/support/system/fake-system';
import { scratchFolder } from '@test/support/system/scratch';
import { prependPath, shellEnvironment } from './environment';
import { currentSystem, type Environment } from './system';

const TERMINAL = { TERM: 'xterm-256color', COLORTERM: 'truecolor', TERM_PROGRAM: 'Tandem' };
const onLinux = (env: Environment) => shellEnvironment(fakeSystem('linux', { env }));

test('a real `npm start` leaves no trace', () => {
  const cwd = scratchFolder();
  const scripts = { start: 'node -p "JSON.stringify(process.env)"' };
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ name: 'app', scripts }));
  const { PATH } = shellEnvironment(currentSystem());
  const own = { PATH: `./node_modules/.bin:${PATH}`, HOME: cwd, LANG: 'C', NODE_OPTIONS: '--no-warnings' };
  const env = { ...own, npm_config_update_notifier: 'false' };
  const launched = JSON.parse(execFileSync('npm', ['start', '-s'], { cwd, env, encoding: 'utf8' }));
  // macOS gives this to every process.
  delete launched.__CF_USER_TEXT_ENCODING;
  expect(shellEnvironment(currentSystem(launched))).toEqual({ ...own, ...TERMINAL });
});

test('Electron, electron-vite, the outer terminal and an outer Tandem leave no trace', () => {
  const foreign = `ELECTRON_RUN_AS_NODE CHROME_DESKTOP FC_FONTATIONS GDK_BACKEND NO_AT_BRIDGE NODE_ENV
    NODE_ENV_ELECTRON_VITE NO_SANDBOX TMUX TERM TERM_PROGRAM_VERSION COLUMNS SHLVL KITTY_WINDOW_ID TERMINFO
    TANDEM_URL TANDEM_TOKEN TANDEM_PANE TANDEM_MARK`.split(/\s+/);
  const env = onLinux({
    ...Object.fromEntries(foreign.map((name) => [name, '1'])),
    TANDEM_HOME: '/data',
    XDG_CURRENT_DESKTOP: 'Unity',
    ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  });
  expect(env).toEqual({ TANDEM_HOME: '/data', XDG_CURRENT_DESKTOP: 'GNOME', LANG: 'C.UTF-8', ...TERMINAL });
});

test('the user’s own values survive when no launcher set them', () => {
  const own = {
    NODE_ENV: 'test',
    NODE: 'a',
    EDITOR: 'vi',
    TERMINFO: '/t',
    TMUX_TMPDIR: '/t',
    NPM_TOKEN: 'x',
  };
  expect(onLinux(own)).toMatchObject(own);
});

test.each(['LANG', 'LC_CTYPE', 'LC_ALL'])('an explicit %s is respected', (name) => {
  expect(onLinux({ [name]: 'C' })).toEqual({ [name]: 'C', ...TERMINAL });
});

test('macOS gets the user’s language where it has that locale', () => {
  const directories = ['/usr/share/locale/ko_KR.UTF-8'];
  const locale = (language: string) => shellEnvironment(fakeSystem('macos', { language, directories })).LANG;
  expect([locale('ko'), locale('en-DE')]).toEqual(['ko_KR.UTF-8', 'en_US.UTF-8']);
});

test('Windows names ignore case', () => {
  const system = fakeSystem('windows', {
    env: {
      Path: 'C:\\app\\node_modules\\.bin;C:\\npm\\node-gyp-bin;C:\\Windows',
      Electron_Run_As_Node: '1',
      NPM_CONFIG_CACHE: 'x',
      NPM_TOKEN: 'mine',
      Term: 'dumb',
    },
  });
  const env = prependPath(system, shellEnvironment(system), 'C:\\tandem');
  expect(env).toEqual({ Path: 'C:\\tandem;C:\\Windows', NPM_TOKEN: 'mine', ...TERMINAL });
});

test('a prepended folder appears once, and does not hide the system’s', () => {
  expect(prependPath(fakeSystem('linux'), { PATH: '/a:/t' }, '/t')).toEqual({ PATH: '/t:/a' });
  expect(prependPath(fakeSystem('linux'), {}, '/t').PATH).toMatch(/^\/t:.*\/usr\/bin/);
});

test("the modules of a PowerShell 7 that started Tandem reach neither a shell nor Tandem's tools", async () => {
  const kept = String.raw`C:\Program Files\WindowsPowerShell\Modules;D:\mine`;
  const env = { PSModulePath: String.raw`C:\Users\ada\Documents\PowerShell\Modules;c:\ps\7\Modules;${kept}` };
  const system = fakeSystem('windows', { env, files: [String.raw`C:\ps\7\pwsh.exe`] });
  expect(shellEnvironment(system).PSModulePath).toBe(kept);
  expect(await currentSystem(env).run('/usr/bin/env', [])).not.toContain('PSModulePath');
});
