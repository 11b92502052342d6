// How an agent's command is handed to each kind of shell. The command file has one line of ours, which says how to
// run the command, and then the command untouched. What is typed is always the same short line that loads it.
import type { Dialect } from './inject';
import type { Abilities } from './marks';

/** Set to `cat` for the length of an agent's command, so that none stops at a pager. */
const PAGERS = ['', 'GIT_', 'MAN', 'SYSTEMD_', 'GH_', 'AWS_', 'BAT_', 'DELTA_', 'PSQL_'].map(
  (prefix) => `${prefix}PAGER`,
);
const NO_PAGERS = PAGERS.map((name) => `${name}=cat`).join(' ');

/** The hooks tell an agent's command by this variable, which goes however the command ends. */
const FOR_AGENT = `__tandem_agent=__tandem_ ${NO_PAGERS}`;

/** The scripts for bash and zsh in `resources/shell` have their own copies. */
export const TYPED: Record<Dialect, string> = {
  bash: '{ __tandem_load; } 2>/dev/null; eval "$__tandem_code"',
  zsh: '{ __tandem_load; set +x; } 2>/dev/null; eval "$__tandem_code"',
  sh: '__tandem_load; eval "$__tandem_code"',
  fish: '__tandem_load; eval $__tandem_code',
  powershell: '. __tandem_run',
};

/**
 * Ctrl+^, which no line editor uses. It is one byte, so a prefix key that the person left pending can swallow it but
 * cannot leave half of it on their line. PowerShell binds only keys that it knows by name, and Windows' console knows
 * no function key past F12, so there it is Ctrl+Shift+F12.
 */
export function draftKey(dialect: Dialect): string {
  return dialect === 'powershell' ? '\x1b[24;6~' : '\x1e';
}

/** Empties the line. On Windows PowerShell would insert Ctrl+U, so its hooks bind Ctrl+Shift+F11. */
export function clearingKey(dialect: Dialect): string {
  return dialect === 'powershell' ? '\x1b[23;6~' : '\x15';
}

/** U+10FFFD, a private character that no keyboard has. It is text to a key map, whatever mode that is in. */
const ZSH_LOADING_KEY = '\u{10fffd}';
/** A function key that no keyboard has. */
const BASH_LOADING_KEY = '\x1b[5380~';

/**
 * A space in front uses up a prefix key that was left pending, which needs someone to have `typed`. The next keeps the
 * line out of the history. A paste is taken as text even in vi's command mode.
 */
export function loadingLine(
  dialect: Dialect,
  abilities: Abilities,
  bracketedPaste: boolean,
  typed: boolean,
): string {
  if (abilities.key && dialect === 'zsh') return ZSH_LOADING_KEY;
  // Bracketed paste shows that readline is what reads the line.
  if (abilities.key && bracketedPaste) return `${typed ? ' ' : ''}${BASH_LOADING_KEY}`;
  // Readline understands a paste even when it has not asked for them to be bracketed.
  const paste = bracketedPaste || (dialect === 'bash' && abilities.drafts);
  return paste ? ` \x1b[200~ ${TYPED[dialect]}\x1b[201~\r` : ` ${TYPED[dialect]}\r`;
}

/** Here-documents, quoted text and comments: `set -e` in any of them is only text. */
const NOT_CODE =
  /<<-?\s*(['"]?)\\?(\w+)\1([^\n]*)\n(?:[^]*?\n)??\t*\2(?=\n|$)|\\.|'[^']*'|"(?:[^"\\]|\\[^])*"|(?<=^|\s)#.*/g;
const SETS_ERREXIT =
  /(?:^|[;&|{\n]|\b(?:then|do|else)\s)\s*(?:set(?:\s+-\w*o\s+\w+|\s+[-+]\w+)*\s+(?:-[a-zA-Z]*e|-\w*o\s+err_?exit)|setopt\b[^;\n]*\berr_?exit)/i;

export function setsErrexit(command: string): boolean {
  return SETS_ERREXIT.test(command.replaceAll(NOT_CODE, '$3'));
}

/** Matched once quoted text is gone. */
const TRAPS_EXIT = /(?:^|[;&|{\n]|\b(?:then|do|else)\s)\s*trap\s(?!\s*-\s)[^;\n]*\s(?:EXIT|0)(?![\w>])/;
const SOURCES = /(?:^|[\s;&|{])(?:source|\.)\s/;
/** An `exec` that only redirects the shell's own output. With `>(` it goes through another program, such as tee. */
const REDIRECTS_SHELL = /\bexec\s+[\d&]*[<>]/;
const THROUGH_PROGRAM = /\bexec\s+[12&]?>+\s*>\(/;
/** Has the shell put its output back afterwards: its prompt goes there too, and with that the marks. */
const outputKept = (spare: number): string => `${spare}>&1 1>&${spare} ${spare}>&2 2>&${spare} ${spare}>&-`;
/** bash 3.2 loses its input if `exec` is the last builtin under a nested `command eval`. This keeps the status. */
const AFTER_EXEC = `'; { eval "(\\exit $?)" && :; } 2>/dev/null'`;
/** Gives that program a moment to print the rest. */
const DRAIN = '(__tandem_status=$?; sleep 0.2; builtin exit $__tandem_status);';
const CATCH_ERREXIT = `[[ $(builtin trap -p ERR) =~ ^$|__tandem_on_error ]] && { set -E; builtin trap '{ __tandem_on_error; } 2>/dev/null' ERR; };`;
/** Under ble.sh only functions and loops can be left early, so there the command is put in a loop that runs once. */
const BLE_LOOP = { open: '${_ble_attached:+for __tandem_once in 1; do }', close: '${_ble_attached:+; done}' };
const BARE_EXIT = /^\s*(exit|logout)(\s+\d+)?[\s;]*$/;

/** With `set -e` the first failure would end the person's shell, and a trap on EXIT would wait for that shell's end. */
export function needsSubshell(dialect: Dialect, command: string): boolean {
  if (dialect === 'fish' || dialect === 'powershell') return false;
  return setsErrexit(command) || TRAPS_EXIT.test(command.replaceAll(NOT_CODE, '$3'));
}

function howToRun(dialect: Dialect, command: string): string {
  // Any other `exit` ends only the command.
  if (BARE_EXIT.test(command) && dialect !== 'powershell')
    return dialect === 'fish' ? 'eval $__tandem_command' : '__tandem_code=; eval "$__tandem_command"';
  // Braces make the lines one command, so that Ctrl+C stops them all.
  const [open, close] = needsSubshell(dialect, command) ? ['(', ')'] : ['{', '}'];
  const [sources, redirects] = [SOURCES.test(command), REDIRECTS_SHELL.test(command)];
  const drain = THROUGH_PROGRAM.test(command) ? DRAIN : '';
  const after = redirects ? AFTER_EXEC : '';
  switch (dialect) {
    case 'bash': {
      // An interactive bash runs what comes before some syntax errors, and is left confused by others.
      // The text goes through a pipe, since a here-string needs room on the disk.
      const check = /^[\w ./=:,@+-]*$/.test(command)
        ? ''
        : 'builtin printf "%s\\n" "$__tandem_command" | "$BASH" -O extglob -n && ';
      const resume = '{ __tandem_resume && :; } 2>/dev/null;';
      const group = `"${BLE_LOOP.open}${open} ${resume} $__tandem_command"$'\\n\\n${close}'${after}"${BLE_LOOP.close}"`;
      // Without `command`, POSIX mode would keep the variables.
      const run = `${check}{ ${FOR_AGENT} command eval ${group}; } ${outputKept(97)};`;
      return `${sources ? CATCH_ERREXIT : ''} ${run} ${drain} { __tandem_finish; } 2>/dev/null`;
    }
    case 'sh': {
      const group = `"${open} $__tandem_command$__tandem_newline${close}"${after}`;
      // Where sh is bash 3.2, as on macOS, `eval` succeeds after a syntax error.
      const check = `{ [ -z "\${BASH_VERSION-}" ] || printf '%s\\n' "$__tandem_command" | "$BASH" --posix -n; }`;
      const run = `__tandem_resume; ${FOR_AGENT} command eval ${group} ${redirects ? outputKept(9) : ''}`;
      return `if ${check}; then ${run}; else __tandem_code=; (\\exit 2); fi; __tandem_finish`;
    }
    case 'zsh': {
      const run = `${open} \\eval "$__tandem_trace$__tandem_command"; ${close} ${redirects ? '>&1 2>&2' : ''}; ${drain}`;
      const finish = '{ ${__tandem_finish-}; } 2>/dev/null;';
      return `${sources ? ': __tandem_sources;' : ''} { __tandem_resume ${PAGERS.join(' ')} && :; ${run} } always { ${finish} }`;
    }
    case 'fish':
      // `set` passes on the status before it, so that is put back only for a command that asks for it.
      return `__tandem_resume${command.includes('$status') ? '' : '; true'}; ${NO_PAGERS} eval $__tandem_command`;
    case 'powershell':
      return PAGERS.join(' ');
  }
}

export function commandFileText(dialect: Dialect, command: string): string {
  // Comments alone would leave the status of whatever ran before.
  const onlyComments =
    dialect !== 'powershell' && command.split('\n').every((line) => /^\s*(#|$)/.test(line));
  const text = onlyComments ? 'true' : command;
  return `${howToRun(dialect, text)}\n${text}`;
}

/** Well under the line that any terminal takes, which is 255 bytes at the least. */
const PIECE_BYTES = 60;

/** The same text as lines for `resources/shell/receive.sh`. */
export function asTypedLines(text: string): string {
  const bytes = Buffer.from(text);
  const lines: string[] = [];
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    const piece = bytes.toString('latin1', at, at + PIECE_BYTES);
    const format = piece.replaceAll(/\W/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
    lines.push(`#${format}+\n`);
  }
  return `${lines.join('')}#.\n`;
}
