// Commands, and the truth about each. A row runs in every shell that it has a command for, in order, in one shell.
import { expect } from 'vitest';
import type { Kind } from './shared';

export interface Row {
  name: string;
  /** `posix` is bash, zsh and dash; `unix` is those and fish. A kind's own entry wins, and null leaves it out. */
  command: Partial<Record<Kind | 'posix' | 'unix' | 'all', string | null>>;
  /** Defaults to `done`. */
  state?: string;
  output?: unknown;
  code?: unknown;
  truncated?: boolean;
  /** With none, the result has none. */
  notes?: unknown[];
  /** For a row that stops to ask: what to type, and the output once it is done. */
  answer?: { text: string; output: unknown };
  /** Also run under starship and in vi mode. */
  everywhere?: boolean;
}

export function commandFor({ command }: Row, kind: Kind): string | undefined {
  const groups = [
    kind,
    ...(kind === 'pwsh' ? [] : kind === 'fish' ? ['unix'] : ['posix', 'unix']),
    'all',
  ] as const;
  return groups.map((group) => command[group as Kind]).find((text) => text !== undefined) ?? undefined;
}

const NONZERO = expect.toSatisfy((code) => Number.isInteger(code) && code !== 0);
const matching = (pattern: RegExp) => expect.stringMatching(pattern);
const lacking = (text: string) =>
  expect.toSatisfy((output) => output !== '' && !output.split('\n').includes(text));
const numbers = (count: number) => Array.from({ length: count }, (_, index) => index + 1).join('\n');
const BIG = 'x'.repeat(100_000);

export const TABLE: Row[] = [
  { name: 'success', command: { all: 'true' }, output: '', everywhere: true },
  { name: 'failure', command: { all: 'false' }, output: '', code: 1, everywhere: true },
  { name: 'success after failure', command: { all: 'echo hello' }, output: 'hello', everywhere: true },
  { name: 'a chosen code', command: { all: "sh -c 'exit 42'" }, output: '', code: 42, everywhere: true },
  {
    name: 'the previous status',
    command: { posix: 'echo $?', fish: 'echo $status', pwsh: '$LASTEXITCODE' },
    output: '42',
  },
  { name: 'the highest code', command: { all: "sh -c 'exit 255'" }, code: 255 },
  { name: 'death by a signal', command: { unix: "sh -c 'kill -TERM $$'" }, code: 143 },
  {
    name: 'an unknown command',
    command: { all: 'no-such-command-here' },
    output: matching(/no-such-command-here/),
    code: NONZERO,
  },
  { name: "a pipeline's last status", command: { unix: 'false | cat' }, output: '' },
  { name: 'a failing chain', command: { all: 'true && false && echo no' }, output: '', code: 1 },
  { name: 'standard error', command: { all: "sh -c 'echo oops >&2; exit 3'" }, output: 'oops', code: 3 },
  { name: 'no final newline', command: { all: 'printf abc' }, output: 'abc', everywhere: true },
  { name: 'blank lines', command: { all: String.raw`printf '\na\n\nb\n\n'` }, output: '\na\n\nb\n' },
  { name: 'tabs and trailing spaces', command: { all: String.raw`printf 'a\tb  \n'` }, output: 'a\tb  ' },
  { name: 'colours', command: { all: String.raw`printf '\033[1;31mred\033[0m\n'` }, output: 'red' },
  { name: 'wide characters', command: { all: "echo '漢字 👍🏽 é'" }, output: '漢字 👍🏽 é' },
  {
    name: 'a line wider than the screen',
    command: { all: `echo ${'w'.repeat(700)}` },
    output: 'w'.repeat(700),
  },
  { name: 'output like a prompt', command: { all: "printf '$ '; sleep 0.3; echo after" }, output: '$ after' },
  {
    name: 'several lines',
    command: { all: 'echo one\necho two\nfalse' },
    output: 'one\ntwo',
    code: 1,
    everywhere: true,
  },
  { name: 'a final newline in the command', command: { all: 'echo one\n' }, output: 'one' },
  {
    name: 'a loop',
    command: {
      posix: 'for n in 1 2 3; do\n\techo $n\ndone',
      fish: 'for n in 1 2 3\n\techo $n\nend',
      pwsh: 'foreach ($n in 1..3) {\n\t$n\n}',
    },
    output: numbers(3),
  },
  { name: 'a continued line', command: { unix: 'echo one \\\n  two' }, output: 'one two' },
  {
    name: 'a here-document',
    command: { posix: "cat <<'EOF'\n\t$HOME !! `x`\nEOF", pwsh: "@'\n\t$HOME !! `x`\n'@" },
    output: '\t$HOME !! `x`',
    everywhere: true,
  },
  {
    name: 'exclamation marks',
    command: { all: 'echo "hi!! there!x"' },
    output: 'hi!! there!x',
    everywhere: true,
  },
  { name: 'a comment', command: { all: "echo kept # it's dropped" }, output: 'kept', everywhere: true },
  { name: 'a failure before a comment', command: { all: 'false # why' }, output: '', code: 1 },
  { name: 'only a comment', command: { all: '# nothing' }, output: '' },
  { name: 'a tab in the command', command: { all: "printf '%s\\n' 'a\tb'" }, output: 'a\tb' },
  { name: 'both kinds of quote', command: { all: `echo "it's"; echo '"so"'` }, output: `it's\n"so"` },
  { name: 'a leading space', command: { all: '  echo indented' }, output: 'indented' },
  {
    name: 'an unclosed quote',
    command: { all: 'echo ran\necho "open' },
    output: lacking('ran'),
    code: NONZERO,
    everywhere: true,
  },
  {
    name: 'an unclosed substitution',
    command: { all: 'echo ran\necho $(true' },
    output: lacking('ran'),
    code: NONZERO,
  },
  {
    name: 'an unfinished block',
    command: { posix: 'echo ran\nif true; then', fish: 'echo ran\nif true', pwsh: 'echo ran\nif ($true) {' },
    output: lacking('ran'),
    code: NONZERO,
  },
  {
    name: 'a stray brace',
    command: { all: 'echo ran; }\necho more', dash: null, fish: 'echo ran; end' },
    output: lacking('ran'),
    code: NONZERO,
  },
  { name: 'a trailing pipe', command: { all: 'echo ran |' }, output: lacking('ran'), code: NONZERO },
  {
    name: 'set -e',
    command: { posix: 'set -e\necho before\nfalse\necho after' },
    output: 'before',
    code: 1,
    everywhere: true,
  },
  {
    name: 'set -euo pipefail',
    command: { posix: 'set -euo pipefail; false | cat; echo after', dash: null },
    output: '',
    code: 1,
  },
  { name: 'a failure after set -e', command: { posix: 'false' }, code: 1 },
  { name: 'set -e as text', command: { posix: 'cat >/dev/null <<EOF\nset -e\nEOF\nKEPT=yes' }, output: '' },
  { name: 'what that set', command: { posix: 'echo $KEPT' }, output: 'yes' },
  {
    name: 'setting a variable',
    command: { posix: 'NAME=value', fish: 'set NAME value', pwsh: "$NAME = 'value'" },
    output: '',
  },
  { name: 'reading it back', command: { all: 'echo $NAME' }, output: 'value' },
  { name: 'exporting', command: { unix: 'export PASSED=on', pwsh: "$env:PASSED = 'on'" }, output: '' },
  { name: 'a child sees it', command: { all: 'printenv PASSED' }, output: 'on' },
  {
    name: 'defining a function',
    command: {
      posix: 'greet() { echo hi; }',
      fish: 'function greet; echo hi; end',
      pwsh: "function greet { 'hi' }",
    },
  },
  { name: 'calling it', command: { all: 'greet' }, output: 'hi' },
  {
    name: 'changing directory',
    command: {
      all: "mkdir -p ~/'a 100% dir'; cd ~/'a 100% dir'",
      pwsh: 'mkdir -p "$HOME/a 100% dir"; cd \'~/a 100% dir\'',
    },
    output: '',
    everywhere: true,
  },
  {
    name: 'staying there',
    command: { all: "sh -c 'pwd'; cd ~" },
    output: matching(/\/a 100% dir$/),
    everywhere: true,
  },
  {
    name: '100 KB of command',
    command: { posix: `BIG=${BIG}; echo \${#BIG}`, fish: `string length ${BIG}`, pwsh: `'${BIG}'.Length` },
    output: '100000',
    everywhere: true,
  },
  { name: '5,000 lines of output', command: { all: 'seq 5000' }, output: numbers(5000) },
  {
    name: '50,000 lines of output',
    command: { all: 'seq 50000' },
    output: matching(/^1\n2\n3\n[^]*\n\[…\]\n[^]*\n49999\n50000$/),
    truncated: true,
  },
  {
    name: 'a progress bar',
    command: { all: String.raw`printf '10%%\r50%%\r\033[K100%%\ndone\n'` },
    output: '100%\ndone',
  },
  {
    name: 'a redrawn block',
    command: { all: String.raw`printf 'a 1\nb 1\n\033[2A\033[2Ka 2\n\033[2Kb 2\n'` },
    output: 'a 2\nb 2',
  },
  {
    name: "git's pager",
    command: { all: "git -c core.pager=less -c 'alias.many=!seq 200' --paginate many" },
    output: numbers(200),
    everywhere: true,
  },
  { name: '$PAGER', command: { all: `sh -c 'seq 200 | \${PAGER:-less}'` }, output: numbers(200) },
  {
    name: 'fake marks',
    command: {
      all: String.raw`printf '\033]133;D;0\007\033]133;A\007\033]133;B\007\033]133;D;tandem=guess;0;/\007'; sleep 0.2; sh -c 'echo real; exit 5'`,
    },
    output: 'real',
    code: 5,
    everywhere: true,
  },
  {
    name: 'queries whose answers nobody reads, as in a binary file',
    command: { all: String.raw`printf '\033[c\033[6n'` },
  },
  { name: 'the command after those', command: { all: 'echo clean' }, output: 'clean' },
  { name: 'a full screen left behind', command: { all: String.raw`printf '\033[?1049h'` }, output: '' },
  { name: 'the command after that', command: { all: 'sleep 0.2; echo back' }, output: 'back' },
  {
    name: 'its own prompt, printed',
    command: {
      bash: 'printf "%s\\n" "${PS1@P}" >&2; sleep 0.2; (exit 6)',
      dash: 'unset BIG; set >&2; sleep 0.2; (exit 6)',
    },
    code: 6,
  },
  {
    name: 'redirecting all output',
    command: { posix: 'exec 3>&1 >/dev/null; (exit 4)' },
    output: '',
    code: 4,
  },
  { name: 'and getting it back', command: { posix: 'exec >&3; echo back' }, output: 'back' },
  { name: 'turning on set -x', command: { bash: 'set -x', zsh: 'set -x' }, output: '' },
  {
    name: 'only the command is traced',
    command: { bash: 'true', zsh: 'true' },
    output: matching(/^\+.* true$/),
  },
  { name: 'turning it off', command: { bash: 'set +x', zsh: 'set +x' }, output: matching(/^\+.* set \+x$/) },
  {
    name: 'replacing the prompt and its hooks',
    command: {
      bash: "unset PROMPT_COMMAND PS0; PS1='$ '; false",
      zsh: "PS1='$ '; preexec_functions=(); false",
      dash: "PS1='$ '; false",
      fish: "function fish_prompt; printf '$ '; end; false",
      pwsh: "function prompt { '$ ' }; false",
    },
    output: '',
    code: 1,
  },
  {
    name: 'a question',
    command: { all: `sh -c 'printf "Name? "; read name; echo "hi $name"'` },
    state: 'needs_input',
    output: matching(/^Name\? ?$/),
    answer: { text: 'Ada\r', output: 'Name? Ada\nhi Ada' },
    everywhere: true,
  },
  {
    name: 'reading with no prompt',
    command: { all: 'head -n 1' },
    state: 'needs_input',
    output: '',
    answer: { text: 'x\r', output: 'x\nx' },
  },
  {
    name: 'a full-screen program',
    command: { all: 'seq 500 | less' },
    state: 'needs_input',
    output: matching(/^1\n2\n[^]*:$/),
    answer: { text: 'q', output: '' },
  },
  {
    name: 'a password prompt',
    command: { all: `sh -c 'stty -echo; printf "Password: "; read word; stty echo; echo " \${#word}"'` },
    state: 'needs_secret',
    output: matching(/^Password: ?$/),
    answer: { text: 'four\r', output: 'Password:  4' },
    everywhere: true,
  },
  {
    name: 'a slow command that looks like a question',
    command: { all: "printf 'Building: '; sleep 1; echo ok" },
    output: 'Building: ok',
  },
  {
    name: 'output that is then cleared',
    command: {
      all: String.raw`echo 'error: step 1'; clear; echo ok`,
      pwsh: String.raw`echo 'error: step 1'; /usr/bin/env clear; echo ok`,
    },
    output: 'error: step 1\nok',
    everywhere: true,
  },
  {
    name: 'output that is then reset',
    command: { all: String.raw`printf 'one\033ctwo\n'` },
    output: 'one\ntwo',
  },
  {
    name: 'what a full-screen program drew',
    command: { all: String.raw`printf 'one\n\033[?1049hmenu\033[?1049ltwo\n'` },
    output: 'one\ntwo',
    truncated: true,
    notes: [matching(/full-screen/)],
  },
  {
    name: 'an early exit',
    command: {
      all: 'test -f missing || exit 1\necho never',
      pwsh: 'if (-not (Test-Path missing)) { exit 1 }; echo never',
    },
    output: '',
    code: 1,
    everywhere: true,
  },
  {
    name: 'an exit from a loop in a function, after a cd and a variable',
    command: {
      posix:
        'leave() { for n in 1 2; do echo $n; exit 7; done; echo never; }; cd /usr; LEFT=here; leave; echo never',
      fish: 'function leave; for n in 1 2; echo $n; exit 7; end; echo never; end; cd /usr; set LEFT here; leave; echo never',
      pwsh: "function leave { foreach ($n in 1, 2) { $n; try { exit 7 } catch { 'never' } } }; cd /usr; $LEFT = 'here'; leave; 'never'",
    },
    output: '1',
    code: 7,
    everywhere: true,
  },
  {
    name: 'what that left',
    command: {
      posix: 'echo $? $LEFT $PWD; cd',
      fish: 'echo $status $LEFT $PWD; cd',
      pwsh: '"7 $LEFT $PWD"; cd ~',
    },
    output: '7 here /usr',
    everywhere: true,
  },
  { name: 'a successful exit', command: { all: 'false; exit 0; echo never' }, output: '' },
  {
    name: 'an exit with no code',
    command: { unix: "sh -c 'exit 9' || exit; echo never" },
    output: '',
    code: 9,
  },
  {
    name: 'an exit in a subshell',
    command: { posix: '(exit 3); echo $? $(exit 4; echo never)' },
    output: '3',
  },
  {
    name: 'an exit in a sourced file',
    command: { posix: "printf 'exit 5\\necho never\\n' >~/ends; . ~/ends; echo never" },
    output: '',
    code: 5,
  },
  {
    name: 'an exit under a trap on INT',
    command: { bash: "trap 'echo never' INT; exit 2; echo never" },
    output: '',
    code: 2,
  },
  {
    name: 'that trap, which lasts',
    command: { bash: 'trap; trap - INT' },
    output: matching(/echo never.*INT/),
  },
  {
    name: 'a trap on EXIT',
    command: { posix: "trap 'echo cleaned' EXIT; cd /; exit 3" },
    output: 'cleaned',
    code: 3,
    notes: [matching(/subshell/)],
  },
  {
    name: 'patterns that match nothing',
    command: { posix: 'echo --include=*.ts none? a[b === x[1]' },
    output: '--include=*.ts none? a[b === x[1]',
    everywhere: true,
  },
  { name: 'a trap on 0', command: { posix: "trap 'echo cleaned' 0; true" }, output: 'cleaned' },
  {
    name: 'a failure under the set -e of a sourced file',
    command: Object.fromEntries(
      ['bash', 'zsh'].map((kind) => [
        kind,
        "printf 'set -e\\nf() { (exit 6); echo never; }\\nf\\necho never\\n' >~/fails; . ~/fails; echo never",
      ]),
    ),
    output: '',
    code: 6,
  },
  { name: 'output sent to a file for good', command: { posix: 'exec >~/log 2>&1; echo logged' }, output: '' },
  {
    name: 'output sent through tee',
    command: {
      bash: 'exec > >(tee ~/teed) 2>&1; echo both; false',
      zsh: 'exec > >(tee ~/teed) 2>&1; echo both; false',
    },
    output: 'both',
    code: 1,
  },
  { name: 'the command after both', command: { posix: 'cat ~/log' }, output: 'logged' },
  {
    name: 'set -a',
    command: { posix: 'set -a' },
  },
  {
    name: "a script's own exit after it",
    command: { posix: "bash -c 'exit 4; echo never'; set +a" },
    output: '',
  },
  { name: 'still well at the end', command: { all: 'echo end' }, output: 'end', everywhere: true },
];
