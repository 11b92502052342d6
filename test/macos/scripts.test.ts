// Tandem's scripts must run with a Mac's tools and its bash 3.2, which is also its /bin/sh. A host may be a Mac too.
import { spawnSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { foregroundProcess } from '@system/processes/inspect';
import { startOnMac } from '@test/support/macos/on-mac';
import { APPLE_OPTIONS, appleTools, MISSING } from '@test/support/macos/tools';
import { scratchFolder } from '@test/support/system/scratch';

const ROOT = join(import.meta.dirname, '../..');

/** Every line that is not a comment, with its file's name. */
function linesOf(...patterns: string[]): { file: string; line: string }[] {
  return globSync(patterns, { cwd: ROOT })
    .filter((file) => !file.endsWith('.test.ts'))
    .flatMap((file) =>
      readFileSync(join(ROOT, file), 'utf8')
        .split('\n')
        .flatMap((line) => (/^\s*(#|\/\/|\/?\*)/.test(line) ? [] : { file, line })),
    );
}

const SCRIPTS = ['resources/{shell,guards}/*.sh', 'resources/package/bin/tandem'];
/** These have scripts in their strings. */
const SOURCES = 'src/{main,system,cli}/**/*.ts';

const CALL = new RegExp(`(?<![\\w.$-])(${Object.keys(APPLE_OPTIONS).join('|')})((?: -[\\w-]+)+)`, 'g');

function hasGnuOption(line: string): boolean {
  return [...line.matchAll(CALL)].some(([, tool = '', options = '']) =>
    options
      .split(' -')
      .filter((word) => word !== '-' && !(tool === 'stty' && word.length > 2))
      .some(
        (word) => word.startsWith('-') || word.split('').some((flag) => !APPLE_OPTIONS[tool]!.includes(flag)),
      ),
  );
}

/** What came with bash 4 or later. bash 3.2 also cannot parse a `case` inside `$(…)` unless its patterns have both brackets. */
const NEWER_BASH =
  /\b(mapfile|readarray|coproc|wait -n|printf -v \w+\[)|\b(declare|local|typeset) -\w*[Agnlu]\b|\[\[ -v |\$\{\w+(\^|,|@\w\}|\[-\d)|&>>|\|&|;;?&|\{\w+\}[<>]|\$\(case [^(]*\)/;

test('the checks know what a Mac would refuse', () => {
  for (const line of ['sed -i s/a/b/ f', 'x=$(readlink -f a)', 'stat -c %s f', 'head --bytes=1', 'grep -P a'])
    expect(hasGnuOption(line), line).toBe(true);
  for (const line of ['declare -A map', 'echo "${name,,}"', 'a |& b', 'x=$(case a in a) echo ;; esac)'])
    expect(line).toMatch(NEWER_BASH);
  const folder = join(scratchFolder(), 'bin');
  const tools = appleTools(folder);
  spawnSync('/bin/sh', ['-c', 'date -d now; ls / -l; head -n 1 /dev/null'], { env: { PATH: folder } });
  expect(tools.refused()).toBe('date -d now\nls / -l\n');
});

test('no script gives a tool an option that Apple’s lacks', () => {
  expect(
    linesOf(...SCRIPTS, 'resources/shell/*.{zsh,fish}', SOURCES).filter(({ line }) => hasGnuOption(line)),
  ).toEqual([]);
});

test('a script looks for a program that macOS lacks before it runs it', () => {
  const named = new RegExp(`(^|[;&|({]|\\b(?:exec|then|do)) *(${MISSING.join('|')}) `);
  const unasked = linesOf(...SCRIPTS).filter(({ line }) => {
    const program = named.exec(line)?.[2];
    return program && !line.includes(`command -v ${program}`);
  });
  expect(unasked).toEqual([]);
});

test('no script has syntax that bash 3.2 lacks', () => {
  expect(linesOf(...SCRIPTS).filter(({ line }) => NEWER_BASH.test(line))).toEqual([]);
});

test('a durable command has its terminal, although a Mac’s sh could not give it that', async () => {
  const tandem = await startOnMac();
  const pane = await tandem.openPane({
    durable: true,
    command: ['perl', '-e', '$| = 1; print "? "; print uc <>; <>'],
  });
  await tandem.shows(pane, '?');
  await tandem.type(pane, 'typed\r');
  await tandem.shows(pane, 'TYPED');
  expect(await foregroundProcess(tandem.options.system, tandem.shell(pane).pid!)).toMatchObject({
    name: 'perl',
  });
});

test.each(['bash', 'zsh'])(
  'with a Mac’s tools, an agent’s %s runs commands under the guards',
  async (name) => {
    const tandem = await startOnMac({ settings: { 'shell.shared': name } });
    const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
    const run = (command: string) => agent.post('ptyshell/run', { command });
    const git = 'git -c user.name=Ada -c user.email=ada@example.com -c alias.save="commit -q --allow-empty"';
    await run(`git init -q work; cd work; printf '#!/bin/sh\\necho hooked\\n' >.git/hooks/pre-commit`);
    expect(await run(`chmod +x .git/hooks/pre-commit; ${git} save -m one; command -v git`)).toMatchObject({
      exit_code: 0,
      output: `hooked\n${tandem.dataFolder}/guards/git-wrapper/git`,
    });
  },
);
