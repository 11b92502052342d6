// Stand-ins for a Mac's command-line tools: GNU's, behind a check that refuses what Apple's would.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { singleQuote } from '@system/paths';
import { findProgram } from '@system/programs';
import { currentSystem } from '@system/system';

/**
 * The options of each, as getopt takes them, from Apple's sources. Those that mean something else to GNU are left out,
 * such as `sed -i`, `date -r` and `stat -f`, and so are those that only the latest macOS has.
 */
export const APPLE_OPTIONS: Readonly<Record<string, string>> = {
  base64: '',
  cat: 'benstuv',
  chmod: 'Rfv',
  cp: 'HLPRafinpv',
  cut: 'b:c:d:f:ns',
  date: 'u',
  dd: '',
  dirname: '',
  env: '0iu:',
  grep: 'A:B:C:EFHILbce:f:hilm:noqrsvwx',
  head: 'c:n:',
  id: 'Ggnru',
  ln: 'fnsv',
  ls: 'AFLRadilnrt1',
  mkdir: 'm:pv',
  mktemp: 'dqu',
  mv: 'finv',
  readlink: 'n',
  rm: 'Rdfirv',
  script: 'aq',
  sed: 'Ee:f:n',
  sleep: '',
  sort: 'k:nrt:u',
  stat: 'L',
  stty: 'af:g',
  tail: 'Fc:fn:',
  tr: 'Ccds',
  tty: 's',
  uname: 'amnprsv',
  wc: 'clmw',
  xargs: '0I:L:n:tx',
};
/** What Linux has and macOS does not. */
export const MISSING = ['setsid', 'timeout', 'flock', 'stdbuf', 'tac', 'nproc', 'getent', 'pidof', 'sha1sum'];
/** These are the same there, or are installed. */
const OTHERS = ['dash', 'bash', 'zsh', 'fish', 'awk', 'perl', 'git', 'tmux', 'ssh', 'lsof', 'nohup'];

/** stty's settings look like options. After the first operand, only these two run something that may have its own. */
const check = (tool: string, refused: string): string => `
refuse() { echo "${tool} $*" >>${singleQuote(refused)}; echo "${tool}: illegal option" >&2; exit 64; }
${
  tool === 'stty'
    ? 'case $1 in -F | --*) refuse "$@" ;; -f) shift; set -- -F "$@" ;; esac'
    : `while getopts ':${APPLE_OPTIONS[tool]}' option; do [ "$option" != '?' ] || refuse "$@"; done`
}
${['env', 'xargs', 'stty'].includes(tool) ? '' : '(shift $((OPTIND - 1)); for word; do case $word in -?*) exit 1 ;; esac; done) || refuse "$@"'}`;

/** Fills a folder that can be the whole of PATH. `refused` gives the calls that a Mac would have turned down. */
export function appleTools(folder: string): { refused(): string } {
  const log = join(folder, '.refused');
  const real = (name: string) => findProgram(currentSystem(), name, process.env, '/');
  const write = (name: string, text: string) =>
    writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  mkdirSync(folder, { recursive: true });
  for (const name of OTHERS) symlinkSync(real(name)!, join(folder, name));
  for (const tool of Object.keys(APPLE_OPTIONS)) {
    // Apple's wc pads even a single number.
    const run = tool === 'wc' ? `printf '%8s\\n' "$(${real(tool)} "$@")"` : `exec ${real(tool)} "$@"`;
    write(tool, `${check(tool, log)}\n${run}`);
  }
  // A Mac's sh is bash 3.2, whose `set -m` stops every job of a script. Only the keeper has one.
  const old = `BASH_VERSION=3.2.57; eval "$(sed 's/set -m/exit 1/' "$0")"`;
  write('sh', `case $1 in */keeper) exec /bin/sh -c ${singleQuote(old)} "$@" ;; esac; exec /bin/sh "$@"`);
  write('ps', `PERL_BADLANG=0 exec ${real('perl')} ${singleQuote(join(import.meta.dirname, 'ps.pl'))} "$@"`);
  return { refused: () => (existsSync(log) ? readFileSync(log, 'utf8') : '') };
}

/** The script as a machine with no /proc would run it. */
export const withoutProc = (script: string): string => script.replaceAll('/proc/', '/none/');
