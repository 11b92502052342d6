// The real programs that the tests drive.
import { existsSync } from 'node:fs';
import { machine } from 'node:os';
import { delimiter, join } from 'node:path';
import { installAgentClis } from './agent-clis.js';
import { cachePath, micromamba } from './cache.js';
import { findProgram, SetupError } from './processes.js';
import { installSystemPackages } from './setup.js';

/** Program, and the Debian package that has it. */
const SYSTEM_PROGRAMS = {
  chafa: 'chafa',
  curl: 'curl',
  dash: 'dash',
  direnv: 'direnv',
  '/usr/sbin/dropbear': 'dropbear-bin',
  'espeak-ng': 'espeak-ng',
  fish: 'fish',
  gh: 'gh',
  git: 'git',
  'git-crypt': 'git-crypt',
  htop: 'htop',
  img2sixel: 'libsixel-bin',
  less: 'less',
  '/usr/sbin/nginx': 'nginx',
  pocketsphinx_continuous: 'pocketsphinx',
  ps: 'procps',
  python3: 'python3-minimal',
  sox: 'sox',
  'ssh-agent': 'openssh-client',
  '/usr/sbin/sshd': 'openssh-server',
  tcsh: 'tcsh',
  tmux: 'tmux',
  vim: 'vim',
  zsh: 'zsh',
  ...(process.platform === 'linux' && {
    chromium: 'chromium',
    'chromium-headless-shell': 'chromium-headless-shell',
    'firefox-esr': 'firefox-esr',
    Xvfb: 'xvfb',
  }),
};

/** Debian packages it apart from pocketsphinx. */
const SPEECH_MODEL = '/usr/share/pocketsphinx/model/en-us';

/** Program, and the conda-forge package that has it, for those that Debian lacks or packages with a daemon. */
const CONDA_PROGRAMS = {
  actionlint: 'actionlint',
  docker: 'docker-cli',
  nu: 'nushell',
  pwsh: 'powershell=7.6',
  starship: 'starship',
};

/** Each is kept off the PATH, and the tests are told where it is. */
const OLD_BASHES = ['4.4', '5.0'];

/** With it, Dropbear finds a test's own HOME and shell for the user. */
const NSS_WRAPPER = `/usr/lib/${machine()}-linux-gnu/libnss_wrapper.so`;

/** @param {string} folder @param {string} program @param {string} spec @returns {string} where it is installed */
export function fromConda(folder, program, spec) {
  const prefix = cachePath(folder);
  if (existsSync(join(prefix, 'bin', program))) return prefix;
  console.error(`Installing ${spec}…`);
  if (micromamba('create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', spec) !== undefined) return prefix;
  throw new SetupError(`The tests need ${spec}. Install micromamba, so that it can be fetched.`);
}

/**
 * Installs whatever is missing.
 * @param {Record<string, string>} more other programs from conda-forge
 * @returns {NodeJS.ProcessEnv} what the tests need in their environment
 */
export function installTestTools(more = {}) {
  installSystemPackages(
    Object.entries(SYSTEM_PROGRAMS).flatMap(([program, name]) => (findProgram(program) ? [] : [name])),
  );
  if (process.platform === 'linux' && !existsSync(SPEECH_MODEL))
    installSystemPackages(['pocketsphinx-en-us']);
  if (process.platform === 'linux' && !existsSync(NSS_WRAPPER)) installSystemPackages(['libnss-wrapper']);
  const env = { ...process.env };
  for (const version of OLD_BASHES) {
    const prefix = fromConda(`bash-${version}`, 'bash', `bash=${version}`);
    env[`TANDEM_TEST_BASH_${version.replace('.', '')}`] = join(prefix, 'bin/bash');
  }
  // Off the PATH too, so that only a test that gives it a cluster can run it.
  env.TANDEM_TEST_KUBECTL_FOLDER = join(fromConda('kubectl', 'kubectl', 'kubernetes-client'), 'bin');
  for (const [program, spec] of Object.entries({ ...CONDA_PROGRAMS, ...more })) {
    if (findProgram(program)) continue;
    const prefix = fromConda(program, program, spec);
    env.PATH = `${env.PATH}${delimiter}${join(prefix, 'bin')}`;
    if (program === 'pwsh') env.DOTNET_ROOT = join(prefix, 'lib/dotnet');
  }
  return {
    ...env,
    TANDEM_TEST_AGENTS: installAgentClis(),
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    // A test's PowerShell is short-lived, so .NET neither recompiles its hot code nor maps its compiled code twice.
    DOTNET_TC_CallCountingDelayMs: 'FFFFF',
    DOTNET_EnableWriteXorExecute: '0',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
}
