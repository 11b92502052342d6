// The sh script that picks a shell and starts it with Tandem's hooks. It starts every shell on another machine, and
// here each one that needs the login environment first or cannot have its hooks from the data folder.
import { singleQuote } from '@system/paths';
import login from '../../../../resources/shell/login.sh?raw';
import { MULTIPLEXER_FOLDERS, RECEIVE_SCRIPT, SCRIPTS } from './inject';
import { compact } from './quote';

/**
 * How hard Tandem tries for a marked prompt. `usual` reads the person's start-up files. `stand-in` reads none, and
 * takes the environment that they build. `plain` is bash or sh, with nothing of theirs.
 */
export type Attempt = 'usual' | 'stand-in' | 'plain';

/** For a shell that an agent will use, which must reach a marked prompt. */
export interface ForAgent {
  attempt: Attempt;
  /** The shell that the settings name, or nothing. */
  named: string;
}

/** Defines `_login`, as `resources/shell/login.sh` describes. */
export const LOGIN_SCRIPT = compact(login);

const USUAL_SHELL = '$(command -v bash || command -v zsh || command -v sh)';

/** Each shell's hooks, and how it is made to read them. They delete their own folder as they start. */
const HOOKS = [
  {
    names: 'bash',
    file: 'bash.sh',
    // Apple's bash 3.2 ignores ENV, so it gets a shell that only acts like a login shell.
    start: [
      `[ "$(ENV='$(echo read >&3)' "$_shell" --posix --norc -i -c : 3>&1 >/dev/null 2>&1 </dev/null)" = read ] ||`,
      '_start --init-file "$TANDEM_SCRIPTS/bash.sh";',
      '_hook ENV "$TANDEM_SCRIPTS/bash.sh"; _start --posix $_l',
    ].join(' '),
  },
  { names: 'sh|dash|ash', file: 'sh.sh', start: '_hook ENV "$TANDEM_SCRIPTS/sh.sh"; _start ${_l:--is}' },
  { names: 'zsh', file: '.zshenv', start: '_hook ZDOTDIR "$TANDEM_SCRIPTS"; _start $_l --interactive' },
  {
    names: 'fish',
    file: 'fish.fish',
    start: `[ $_reads != nothing ] || _l=--no-config; _start $_l -C 'source $TANDEM_SCRIPTS/fish.fish'`,
  },
] as const;

/** Finds the shell that the settings name: by its path or, on a machine that keeps it elsewhere, by its name. */
const findNamed = (named: string): string =>
  `_named=${singleQuote(named)}; _named=$(command -v -- "$_named" || command -v -- "\${_named##*/}")`;

/** Leaves `$_shell` as one that has hooks. */
const ELSE_USUAL = `case \${_shell##*/} in ${HOOKS.map(({ names }) => names).join('|')}) ;; *) _shell=${USUAL_SHELL} _reads=nothing ;; esac`;

/** Lines that take on the login environment, and set `$_shell` to the shell whose syntax agents write in. */
export function agentEnvironment(named: string): string[] {
  return [
    LOGIN_SCRIPT,
    '_login "$_shell"',
    ...(named ? [`${findNamed(named)} && _shell=$_named`] : []),
    ELSE_USUAL,
  ];
}

/** Lines that set `$_shell`, and `$_reads` to the start-up files that it will read. */
function choose({ attempt, named }: ForAgent): string[] {
  if (attempt === 'plain') return [`_shell=${USUAL_SHELL} _reads=nothing _built=`];
  return [
    LOGIN_SCRIPT,
    '_build() { [ -n "$_tried" ] || _login "$_own" || _built=; _tried=1; }; _tried=',
    // Only the login environment may have the named shell on its PATH. It then starts as if typed in the login shell.
    ...(named
      ? [
          `case ${singleQuote(named)} in "$_own" | "\${_own##*/}") ;; *) _build; ${findNamed(named)} && _shell=$_named _reads=rc ;; esac`,
        ]
      : []),
    ELSE_USUAL,
    ...(attempt === 'stand-in' ? ['_reads=nothing'] : []),
    `if [ $_reads = nothing ]; then _build; else _fence='${MULTIPLEXER_FOLDERS.join(' ')}'; fi`,
  ];
}

/**
 * It expects the login shell in `$_shell`, and `$TANDEM_NONCE`. With `fewShells` it knows only bash and sh, which
 * keeps a container's command line short.
 */
export function startScript(agent: ForAgent | undefined, fewShells = false): string {
  // The hooks' commonest word is sent short, to fit a command line on Windows. A container may have no sed.
  const [write, prefix] = fewShells ? ['cat', '__tandem_'] : ['sed s/@@/__tandem_/g', '@@'];
  const cases = (fewShells ? HOOKS.slice(0, 2) : HOOKS).map(({ names, file, start }) =>
    [
      `${names}) _folder && ${write} >"$TANDEM_SCRIPTS/${file}" <<'TANDEM_HOOKS' && { ${start}; }`,
      'command rm -rf "$TANDEM_SCRIPTS"',
      `${compact(SCRIPTS[file]).replaceAll('__tandem_', prefix)}TANDEM_HOOKS`,
      ';;',
    ].join('\n'),
  );
  return [
    '_own=$_shell _reads=login _built=1 _fence=',
    ...(agent ? choose(agent) : []),
    '_l=; [ $_reads != login ] || _l=-l',
    // The fields are those of the `shell` mark.
    `_say() { printf '\\033]133;S;tandem=%s;%s %s\\t%s\\t%s\\t%s\\t%s\\t%s\\t%s\\007' "$TANDEM_NONCE" "$1" "\${_shell##*/}" "\${_own##*/}" $_reads "$_built" $$ "$(tty)" "$2"; }`,
    // A folder on a full disk can be made, and then takes no file.
    '_folder() { for _in in "${TMPDIR:-/tmp}" /dev/shm "$HOME"; do',
    'TANDEM_SCRIPTS=$(mktemp -d "$_in/tandem.XXXXXX") || continue',
    'printf %16384s >"$TANDEM_SCRIPTS/room" && rm "$TANDEM_SCRIPTS/room" && return; rm -rf "$TANDEM_SCRIPTS"; done; false; } 2>/dev/null',
    '_hook() { eval "[ -z \\"\\${$1+set}\\" ] || export TANDEM_USER_$1=\\"\\$$1\\""; export "$1=$2"; }',
    `_start() { export TANDEM_SCRIPTS TANDEM_NONCE TANDEM_READS=$_reads TANDEM_RECEIVE=${singleQuote(RECEIVE_SCRIPT)}`,
    'for _name in $_fence; do _hook $_name /dev/null; done; _say 1 "$*"; exec "$_shell" "$@"; }',
    'case ${_shell##*/} in',
    ...cases,
    'esac',
    '_say 0; unset TANDEM_NONCE; exec "$_shell" -l',
  ].join('\n');
}
