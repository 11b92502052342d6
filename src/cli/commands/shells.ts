// `tandem run`, `send`, `read` and `wait`.
import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Input } from '@shared/api';
import { LONGEST_WAIT_MS, type RunResult } from '@shared/api/commands';
import { PaneStatus } from '@shared/api/panes';
import { messageOf } from '@shared/errors';
import { READ_BYTES } from '@shared/limits';
import { call, callerEndpoint, type Endpoint } from '../client/instance';
import type { ShellCalls } from '../client/shell-calls';
import { findPane, callsFor, callsOn, type Targeting, WORKSPACE_OPTION } from '../client/target';
import { JSON_OPTION, print, printable, type Printing } from '../print';
import { follow } from './follow';
import { NO_RESULT, report, TIMED_OUT } from './outcome';

type Options = Printing & Targeting;
type Waiting = Omit<Input<'shells.wait'>, 'id' | 'timeout_ms'>;

function count(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function secondsAsMs(text: string): number {
  const ms = /^\d*\.?\d+$/.test(text) ? Math.round(Number(text) * 1000) : NaN;
  if (!(ms <= LONGEST_WAIT_MS))
    throw new InvalidArgumentError(`It must be seconds, up to ${LONGEST_WAIT_MS / 1000}.`);
  return ms;
}

/** The person answers a password prompt in Tandem, after which the command goes on. */
async function pastPasswords(
  calls: ShellCalls,
  first: Promise<RunResult>,
  request: Waiting,
  timeoutMs: number,
): Promise<RunResult> {
  const deadline = Date.now() + timeoutMs;
  let result = await first;
  while (result.state === 'needs_secret' && Date.now() < deadline) {
    console.error('tandem: Waiting for the person to type a password in that pane.');
    result = await calls.wait({ ...request, timeout_ms: Math.max(0, deadline - Date.now()) });
  }
  return result;
}

/** The caller's shell has taken the quotes off, so joining `rm 'a b'` would remove two other files. */
function commandOf(words: string[]): string {
  const unsafe =
    words.length > 1 ? words.find((word) => !/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)) : undefined;
  if (unsafe === undefined) return words.join(' ');
  throw new Error(
    `${JSON.stringify(unsafe)} would lose its quoting. Give the whole command as one argument, as in: tandem run "ls 'my folder'"`,
  );
}

/** Without its last line break. Empty at a terminal, where waiting for input would look like a hang. */
async function piped(): Promise<string> {
  return process.stdin.isTTY
    ? ''
    : (await readAll(process.stdin)).replaceAll('\r\n', '\n').replace(/\n$/, '');
}

async function run(words: string[], options: Options & { timeout?: number }): Promise<void> {
  const { timeout: timeout_ms = LONGEST_WAIT_MS } = options;
  const command = words.length > 0 ? commandOf(words) : await piped();
  if (command.trim() === '') throw new Error('Give the command as an argument, or on stdin.');
  const calls = await callsFor(callerEndpoint(), options, true);
  // Ctrl+C stops the command, as it would one run here. A second one ends only the waiting.
  process.once('SIGINT', () => {
    calls.input({ keys: ['ctrl+c'] }).then(
      ({ error }) => error && console.error(`tandem: The command was not interrupted. ${error}`),
      (error: unknown) => console.error(messageOf(error)),
    );
  });
  const started = calls.run({ command, timeout_ms });
  report(options, await pastPasswords(calls, started, { until: 'done' }, timeout_ms), 'run');
}

async function send(words: string[], options: Options & { key?: string[]; enter: boolean }): Promise<void> {
  const given = words.length > 0 || options.key !== undefined;
  const text = given ? words.join(' ') : await piped();
  // Or a pipe that failed would press Enter alone, and so accept a question's default.
  if (!given && text === '')
    throw new Error('Give the text as an argument or on stdin, or a key such as `--key enter`.');
  const keys = options.key ?? (options.enter ? ['enter'] : []);
  const answer = await (await callsFor(callerEndpoint(), options, true)).input({ text, keys });
  print(options, answer, '');
  if (answer.written) return;
  if (!options.json) console.error(answer.error);
  process.exitCode = 1;
}

async function read(
  pane: string | undefined,
  options: Options & { lines?: number; since?: number; screen?: boolean; raw?: boolean; follow?: boolean },
): Promise<void> {
  const calls = await callsFor(callerEndpoint(), { ...options, pane: pane ?? options.pane });
  const format = options.raw ? 'raw' : 'text';
  if (options.follow) return follow(calls, { format, tail_lines: options.lines, since: options.since });
  if (options.screen) {
    const screen = await calls.screen({});
    return print(options, screen, screen.lines.join('\n').trimEnd());
  }
  if (options.since === undefined || options.lines !== undefined) {
    const answer = await calls.read({ format, tail_lines: options.lines, since: options.since });
    return print(options, answer, answer.content);
  }
  // Up to the end as it is now, since a program may print faster than this reads.
  const { end: last } = await calls.read({ tail_lines: 1 });
  let since = options.since;
  do {
    const answer = await calls.read({ format, since, max_bytes: READ_BYTES });
    print(options, answer, answer.content);
    since = answer.more && !options.json ? answer.end : last;
  } while (since < last);
}

async function waitForStatus(
  endpoint: Endpoint,
  id: string,
  until: PaneStatus[] | undefined,
  timeout_ms: number,
  options: Printing,
): Promise<void> {
  const answer = await call(endpoint, 'panes.wait', { id, until, timeout_ms });
  print(options, answer, printable([answer.status, answer.message].filter(Boolean).join(': ')));
  process.exitCode = !answer.reached ? TIMED_OUT : !until && answer.status === 'failed' ? 1 : 0;
}

async function wait(
  name: string | undefined,
  options: Options & Partial<Waiting> & { status?: PaneStatus[]; timeout?: number },
): Promise<void> {
  const endpoint = callerEndpoint();
  const { timeout: timeout_ms = LONGEST_WAIT_MS, pattern, status, drawer } = options;
  const named = name ?? options.pane;
  const pane = named === undefined ? undefined : await findPane(endpoint, named, options.workspace);
  const until = options.until ?? (pattern === undefined ? undefined : 'pattern');
  if (status || (pane?.provider && !until && !drawer)) {
    if (!pane) throw new Error('--status needs a pane; `tandem ls` lists them.');
    return waitForStatus(endpoint, pane.block_id, status, timeout_ms, options);
  }
  const calls = await (pane ? callsOn(endpoint, pane, drawer) : callsFor(endpoint, {}));
  const request = { until: until ?? 'done', pattern };
  report(
    options,
    await pastPasswords(calls, calls.wait({ ...request, timeout_ms }), request, timeout_ms),
    until,
  );
}

/** For commands that exit with another's code, so that Tandem's own failure is not taken for that. */
function failingApart(command: Command): Command {
  return command
    .exitOverride(({ exitCode }) => process.exit(exitCode && NO_RESULT))
    .hook('preAction', () => {
      process.exitCode = NO_RESULT;
    });
}

export function addShellCommands(program: Command): void {
  const add = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option(
        '-p, --pane <pane>',
        "the terminal of the pane with this title or id (default: this pane's drawer)",
      )
      .option('--drawer', "that pane's drawer, in place of its terminal")
      .option(...WORKSPACE_OPTION)
      .option(...JSON_OPTION);
  const timeout = [
    '--timeout <seconds>',
    'give up waiting after this long (default: a day)',
    secondsAsMs,
  ] as const;
  const codes = `It exits with the command's code, ${TIMED_OUT} if the time ran out, and ${NO_RESULT} if there is no result.`;

  failingApart(add('run', 'run a command in a shell that the person can see, and print its output'))
    .argument('[command...]', 'one quoted command line, in the syntax of that shell (default: stdin)')
    .option(...timeout)
    .addHelpText(
      'after',
      `\n${codes}\n\nExamples:\n  tandem run 'npm test'\n  tandem run -p api 'git status' --json`,
    )
    .action(run);
  add('send', 'type into whatever is running, then press Enter')
    .argument('[text...]', 'default: stdin, unless there is a --key')
    .option(
      '-k, --key <key>',
      'press this in place of Enter, such as ctrl+c, escape or up; repeatable',
      (key: string, keys: string[] | undefined) => [...(keys ?? []), key],
    )
    .option('--no-enter', 'type the text alone')
    .addHelpText('after', `\nExamples:\n  tandem send -p repl 'print(1)'\n  tandem send -p server -k ctrl+c`)
    .action(send);
  add('read', "print a shell's latest output")
    .argument('[pane]', 'the same as --pane')
    .option('-n, --lines <count>', 'how many lines (default: 200)', count)
    .option('--since <offset>', 'all after this offset, such as the `end` of an earlier --json', count)
    .addOption(
      new Option('--screen', 'the screen as it is now, for full-screen programs').conflicts([
        'lines',
        'since',
        'raw',
      ]),
    )
    .option('--raw', 'keep escape sequences')
    .addOption(
      new Option('-f, --follow', 'go on printing each new line, until its process ends').conflicts([
        'screen',
        'json',
      ]),
    )
    .action(read);
  failingApart(
    add('wait', "wait for a shell's last command to end, or for an agent to finish or need the person"),
  )
    .argument('[pane]', 'the same as --pane')
    .addOption(
      new Option('--until <event>', 'what to wait for in the shell').choices([
        'done',
        'ready',
        'quiet',
        'exit',
        'pattern',
      ]),
    )
    .option('--pattern <regex>', "wait for the last command's output to match")
    .addOption(
      new Option('--status <status...>', 'wait for the pane to have one of these')
        .choices(PaneStatus.options)
        .conflicts(['until', 'pattern']),
    )
    .option(...timeout)
    .addHelpText(
      'after',
      `\n${codes}\n\nExamples:\n  tandem wait server --pattern 'Listening on'\n  tandem wait reviewer --status done failed`,
    )
    .action(wait);
}
