import { expect, test } from 'vitest';
import { runRows } from '@test/support/sharing/run-rows';
import { OLD_BASHES, openShared, type Shared } from '@test/support/sharing/shared';
import { TABLE } from '@test/support/sharing/table';

const BASHES = Object.entries({ ...OLD_BASHES, current: 'bash' });

async function typeLine({ tandem, shell, wait }: Shared, line: string) {
  await wait('ready');
  await tandem.type(shell, `${line}\r`);
  await wait('done');
}

/** Skips the pause that an agent leaves after the person's keys, which the hooks cannot tell from these. */
async function enter({ call, wait }: Shared, line: string) {
  await wait('ready');
  await call('input', { text: `${line}\r` });
  return wait('done');
}

test.each(Object.entries(OLD_BASHES))('the whole table holds in bash %s', async (_, SHELL) => {
  await runRows(await openShared('bash', '', { env: { SHELL } }), 'bash', TABLE);
});

test.each([
  ['bash', 'readonly PROMPT_COMMAND=:'],
  ['bash', 'declare -r PROMPT_COMMAND="history -a" PS0 HISTFILE HISTCONTROL'],
  ['bash', "readonly PS1='$ '"],
  ['bash', `PROMPT_COMMAND='PS1="$ "; false'; set -u`],
  ['bash', `PROMPT_COMMAND=(false 'PS1="$ "')`],
  ['bash', 'shopt -u promptvars expand_aliases'],
  ['zsh', 'zle-line-init() { [[ -n $UNSET ]] && print x }; zle -N zle-line-init'],
  ['zsh', 'bindkey -v; zle-line-init() { zle -K vicmd }; zle -N zle-line-init'],
  ['zsh', 'mine() { false }; precmd_functions=(mine); preexec_functions=(mine)'],
  ['zsh', 'typeset -gra precmd_functions=() preexec_functions=()'],
  ['zsh', 'unset zle_bracketed_paste; unsetopt prompt_sp; precmd() { echo noise }'],
  ['bash', 'set -o posix -a -e'],
  ['zsh', 'emulate sh; setopt err_exit'],
  ['zsh', 'bindkey -N mine emacs; zle-line-init() { zle -K mine }; zle -N zle-line-init'],
  ['zsh', 'setopt null_glob extended_glob ksh_arrays no_unset'],
] as const)('in %s with `%s`, results are true and no stand-in is needed', async (kind, profile) => {
  const shared = await openShared(kind, profile, {
    env: kind === 'bash' ? { SHELL: OLD_BASHES['5.0'] } : {},
  });
  const { run, call, wait, screen } = shared;
  expect(await run('true')).toEqual(expect.not.objectContaining({ notes: expect.anything() }));
  expect(await run("cd /usr; echo none*; sh -c 'exit 7'")).toMatchObject({
    output: 'none*',
    exit_code: 7,
    cwd: '/usr',
  });
  expect(await run('true')).toMatchObject({ state: 'done', output: '', exit_code: 0 });
  expect(await run('false || exit 3; echo never')).toMatchObject({ output: '', exit_code: 3 });
  await run('sh -c "echo begun; exec sleep 600"', { timeout_ms: 0 });
  await wait('pattern', { pattern: 'begun' });
  await call('input', { keys: ['ctrl+c'] });
  expect(await wait('done')).toMatchObject({ state: 'done', exit_code: 130 });
  expect(await screen()).not.toMatch(/readonly|read-only|tandem/);
});

test.each([
  ['bash', 'readonly PROMPT_COMMAND'],
  ['bash', 'unset PROMPT_COMMAND; readonly PROMPT_COMMAND'],
  ['zsh', 'precmd_functions=(); preexec_functions=()'],
] as const)('in %s, results stay true after the command `%s`', async (kind, command) => {
  const { run } = await openShared(kind);
  expect(await run(command)).toMatchObject({ state: 'done', exit_code: 0 });
  expect(await run("sh -c 'exit 7'")).toMatchObject({ state: 'done', exit_code: 7 });
  expect(await run('true')).toMatchObject({ state: 'done', exit_code: 0 });
});

/** As bash-preexec does: the prompt's last hook arms a DEBUG trap, which reports the newest line of the history. */
const PREEXEC = `
before() { [[ $armed && $BASH_COMMAND != arm ]] || return 0; armed=; history 1 | sed 's/^ *[0-9]* *//' >>~/before; }
arm() { armed=1; }
trap before DEBUG; PROMPT_COMMAND=arm`;

test.each(BASHES)(
  "in bash %s, a preexec hook fires once, before each of the person's commands",
  async (_, SHELL) => {
    const shared = await openShared('bash', PREEXEC, { env: { SHELL } });
    expect(await enter(shared, 'wc -l <~/before')).toMatchObject({ output: '1' });
    await shared.run('echo agent; exit 1');
    await shared.run('echo "again"');
    await enter(shared, 'echo mine');
    expect(shared.read('before')).toBe('wc -l <~/before\necho mine\n');
  },
);

test.each(BASHES)(
  "in bash %s, the person's hooks see their command's status, pipeline and last word",
  async (_, SHELL) => {
    const shared = await openShared('bash', `PROMPT_COMMAND='echo "$? \${PIPESTATUS[*]} $_" >~/seen'`, {
      env: { SHELL },
    });
    await enter(shared, 'false one word');
    expect(shared.read('seen')).toBe('1 1 word\n');
    await enter(shared, '(exit 3) | true | (exit 5)');
    expect(shared.read('seen')).toMatch(/^5 3 0 5 /);
  },
);

test.each(BASHES)(
  "in bash %s, the history file has the person's commands and none of Tandem's",
  async (_, SHELL) => {
    const shared = await openShared('bash', 'shopt -s histappend', {
      env: { SHELL },
      files: { '.bash_history': 'old\n' },
    });
    await enter(shared, 'echo one');
    await shared.run('echo agent');
    await enter(shared, 'echo two');
    await shared.run('HISTCONTROL=ignorespace');
    await shared.run('echo agent');
    await shared.run('exit');
    expect(shared.read('.bash_history')).toBe('old\necho one\necho two\n');
  },
);

test.each(['bash', 'zsh', 'fish'] as const)('direnv loads and unloads for an agent, in %s', async (kind) => {
  const hook = kind === 'fish' ? 'direnv hook fish | source' : `eval "$(direnv hook ${kind})"`;
  const { run } = await openShared(kind, hook, { files: { 'project/.envrc': 'export LOADED=yes' } });
  await run('direnv allow project; cd project');
  expect(await run('printenv LOADED')).toMatchObject({ output: 'yes', exit_code: 0 });
  await run('cd ..');
  expect(await run('printenv LOADED')).toMatchObject({ output: '', exit_code: 1 });
});

test("after an agent's commands, the person's zsh still refuses a pattern that matches nothing", async () => {
  const shared = await openShared('zsh');
  await shared.run('echo none*; exit 1');
  expect(await enter(shared, 'echo none*')).toMatchObject({
    output: 'zsh: no matches found: none*',
    exit_code: 1,
  });
});

test.each(['bash', 'zsh', 'fish', 'dash'] as const)("the person's own exit still ends %s", async (kind) => {
  const shared = await openShared(kind);
  await shared.run('false || exit 1');
  await typeLine(shared, 'true; exit 4');
  expect(await shared.wait('exit')).toMatchObject({ state: 'exited', exit_code: 4 });
});

test.each(['bash', 'zsh', 'fish'] as const)(
  "the person's own function named exit comes back, in %s",
  async (kind) => {
    const shared = await openShared(
      kind,
      kind === 'fish' ? 'function exit; echo mine; end' : 'exit() { echo mine; }',
    );
    expect(await shared.run('true; exit 2')).toMatchObject({ output: '', exit_code: 2 });
    expect(await enter(shared, 'exit')).toMatchObject({ output: 'mine' });
  },
);

test('a loading line that the editor does not enter is cleared, and never runs later', async () => {
  const { run, screen, call, wait } = await openShared('bash', `bind '"\\C-m": end-of-line'`);
  expect(await run('touch ran')).toMatchObject({ state: 'unintegrated' });
  expect(await screen()).toMatch(/\n\$$/);
  await call('input', { text: 'ls\n' });
  expect(await wait('done')).toMatchObject({ output: '', exit_code: 0 });
});

test("in zsh, the person's next command sees their last one's status and pipeline", async () => {
  const shared = await openShared('zsh');
  await enter(shared, '(exit 3) | true | (exit 5)');
  expect(await enter(shared, 'echo $? $pipestatus')).toMatchObject({ output: '5 3 0 5' });
});
