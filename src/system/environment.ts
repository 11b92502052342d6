// The environment that a new shell starts with: the user's own, without what was added on the way to starting
// Tandem and without what describes the terminal that Tandem was started in.
import { type System, pathsOf, variable, variableName } from './system';

/** A rule is a name, or a prefix and `*`. With `when`, it holds only if that launcher's variable is set. */
const FOREIGN: readonly { when?: string; rules: string }[] = [
  // Electron, Chromium and the desktop's launcher.
  { rules: 'ELECTRON_* CHROME_DESKTOP CHROME_CRASHPAD_PIPE_NAME ORIGINAL_XDG_CURRENT_DESKTOP FC_FONTATIONS' },
  { when: 'CHROME_DESKTOP', rules: 'GDK_BACKEND NO_AT_BRIDGE' },
  { rules: 'DESKTOP_STARTUP_ID XDG_ACTIVATION_TOKEN GIO_LAUNCHED_DESKTOP_FILE* BAMF_DESKTOP_FILE_HINT' },
  { rules: '__CFBundleIdentifier XPC_SERVICE_NAME MallocNanoZone NODE_CHANNEL_*' },
  { when: 'APPIMAGE', rules: 'APPIMAGE APPDIR ARGV0 OWD' },
  // npm. Not a bare `npm_*`, which on Windows would take the user's NPM_TOKEN too.
  { rules: 'npm_config_* npm_package_* npm_lifecycle_* npm_command npm_execpath npm_node_execpath INIT_CWD' },
  { when: 'npm_execpath', rules: 'NODE COLOR' },
  // electron-vite.
  {
    when: 'NODE_ENV_ELECTRON_VITE',
    rules: 'NODE_ENV NODE_ENV_ELECTRON_VITE VITE_USER_NODE_ENV VITE_DEBUG_FILTER NO_SANDBOX',
  },
  { when: 'NODE_ENV_ELECTRON_VITE', rules: 'REMOTE_DEBUGGING_PORT V8_INSPECTOR_*' },
  // The outer shell, terminal and multiplexer.
  { rules: '_ SHLVL PWD OLDPWD COLUMNS LINES TERMCAP COLORFGBG WINDOWID GPG_TTY SSH_TTY' },
  { rules: 'TERM COLORTERM TERM_PROGRAM* TERM_SESSION_ID TERM_FEATURES TERMINAL_EMULATOR LC_TERMINAL*' },
  { rules: 'TMUX TMUX_PANE STY ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME INSIDE_EMACS NVIM VIM_TERMINAL' },
  {
    rules: 'KITTY_* ITERM_* WEZTERM_* ALACRITTY_* GHOSTTY_* KONSOLE_* GNOME_TERMINAL_* TERMINATOR_* TILIX_ID',
  },
  { rules: 'VTE_VERSION XTERM_* WT_SESSION WT_PROFILE_ID ConEmu* WARP_* ZED_TERM VSCODE_* TANDEM_*' },
  { when: 'STY', rules: 'WINDOW' },
  { when: 'KITTY_WINDOW_ID', rules: 'TERMINFO' },
  { when: 'GHOSTTY_RESOURCES_DIR', rules: 'TERMINFO' },
  // VS Code's askpass script is useless without the VSCODE_ variables.
  { when: 'VSCODE_GIT_ASKPASS_MAIN', rules: 'GIT_ASKPASS' },
];
/** The `tandem` command in a pane has to find the same data folder. */
const KEPT = 'TANDEM_HOME';
/** What npm puts in EDITOR for a user who has none. */
const NPM_DEFAULT_EDITOR = /^vi$|\\notepad\.exe$/i;

export function shellEnvironment(system: System): Record<string, string> {
  const inherited = (name: string): string | undefined => variable(system, system.env, name);
  const fold = (name: string): string => (system.os === 'windows' ? name.toUpperCase() : name);
  const rules = FOREIGN.filter(({ when }) => when === undefined || inherited(when) !== undefined).flatMap(
    (group) => fold(group.rules).split(' '),
  );
  const isForeign = (name: string): boolean =>
    name !== KEPT &&
    rules.some((rule) => (rule.endsWith('*') ? name.startsWith(rule.slice(0, -1)) : name === rule));

  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(system.env)) {
    if (value !== undefined && !isForeign(fold(name))) env[variableName(system, env, name)] = value;
  }

  const path = inherited('PATH');
  if (path !== undefined) env[variableName(system, env, 'PATH')] = withoutNpmFolders(system, path);
  const modules = system.os === 'windows' && inherited('PSModulePath');
  if (modules) env[variableName(system, env, 'PSModulePath')] = withoutPowerShell7(system, modules);
  if (inherited('npm_execpath') && NPM_DEFAULT_EDITOR.test(inherited('EDITOR') ?? '')) {
    delete env[variableName(system, env, 'EDITOR')];
  }
  // Electron may pose as another desktop, and Chromium marks a missing session bus in a way only it reads.
  const desktop = inherited('ORIGINAL_XDG_CURRENT_DESKTOP');
  if (desktop) env.XDG_CURRENT_DESKTOP = desktop;
  if (env.DBUS_SESSION_BUS_ADDRESS === 'disabled:') delete env.DBUS_SESSION_BUS_ADDRESS;

  if (system.os !== 'windows' && !env.LC_ALL && !env.LC_CTYPE && !env.LANG) env.LANG = utf8Locale(system);
  return {
    ...withoutGuards(system, env),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Tandem',
  };
}

/** A copy of `env` in which `folder` is searched first. */
export function prependPath(
  system: System,
  env: Readonly<Record<string, string>>,
  folder: string,
): Record<string, string> {
  const { delimiter } = pathsOf(system);
  const name = variableName(system, env, 'PATH');
  // With no PATH, programs are looked for in the system's folders; setting one must not hide those.
  const current = env[name] || (system.os === 'windows' ? '' : '/usr/local/bin:/usr/bin:/bin');
  const others = current === '' ? [] : current.split(delimiter).filter((entry) => entry !== folder);
  return { ...env, [name]: [folder, ...others].join(delimiter) };
}

/** Tandem may have been started from a shell that another Tandem guards. */
function withoutGuards(system: System, env: Record<string, string>): Record<string, string> {
  const { TANDEM_GUARD_CONFIG: setting, TANDEM_GUARD_PATH: wrapper, TANDEM_GUARD_GH: gh } = system.env;
  const { GIT_CONFIG_PARAMETERS: config = '', ...result } = env;
  const own = setting ? config.replaceAll(setting, '').trim() : config;
  if (own) result.GIT_CONFIG_PARAMETERS = own;
  if (wrapper && result.PATH)
    result.PATH = result.PATH.split(':')
      .filter((folder) => folder !== wrapper)
      .join(':');
  if (gh && result.GH_CONFIG_DIR === gh) delete result.GH_CONFIG_DIR;
  return result;
}

/** npm adds a run of `node_modules/.bin` folders that ends in `node-gyp-bin`. Any others are the user's. */
function withoutNpmFolders(system: System, path: string): string {
  const { delimiter } = pathsOf(system);
  const kept: string[] = [];
  for (const entry of path.split(delimiter)) {
    if (!/[\\/]node-gyp-bin$/.test(entry)) kept.push(entry);
    else while (/[\\/]node_modules[\\/]\.bin$/.test(kept.at(-1) ?? '')) kept.pop();
  }
  return kept.join(delimiter);
}

/** PowerShell 7 adds its module folders at each start. Windows PowerShell would load from them, and lose commands. */
function withoutPowerShell7(system: System, modules: string): string {
  const isAdded = (folder: string): boolean =>
    /\\PowerShell\\Modules$/i.test(folder) || system.isFile(pathsOf(system).join(folder, '../pwsh.exe'));
  return modules
    .split(';')
    .filter((folder) => !isAdded(folder))
    .join(';');
}

function utf8Locale(system: System): string {
  // The only one that a Linux system has without generating it.
  if (system.os === 'linux') return 'C.UTF-8';
  const { language, region } = new Intl.Locale(system.language).maximize();
  const preferred = `${language}_${region}.UTF-8`;
  return system.isDirectory(`/usr/share/locale/${preferred}`) ? preferred : 'en_US.UTF-8';
}
