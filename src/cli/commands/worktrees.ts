// `tandem worktrees` and `tandem service`.
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Argument, type Command } from 'commander';
import type { ServiceSummary, WorktreeSummary } from '@shared/api/worktrees';
import { underHome } from '@shared/wording';
import { unlessRefused } from '@system/errors';
import { call, callAsPerson, callerEndpoint, paneEndpoint } from '../client/instance';
import { columns, JSON_OPTION, print, printable, type Printing } from '../print';

interface Found {
  worktree: WorktreeSummary;
  /** Calls with the caller's own credential if that reaches it, and otherwise asks the person. */
  reach: typeof callAsPerson;
}

/** With no name, the one that the current directory is in. In a pane, any but the pane's own needs an approval. */
async function find(name: string | undefined): Promise<Found> {
  const place = (unlessRefused(() => realpathSync(name ?? '.')) ?? '') + sep;
  const matching = ({ worktrees }: { worktrees: WorktreeSummary[] }): WorktreeSummary[] => {
    const named = worktrees.filter(({ id, branch, path }) =>
      [id, branch, basename(path)].includes(name ?? ''),
    );
    return named.length > 0 ? named : worktrees.filter(({ path }) => place.startsWith(path + sep));
  };
  const own = matching(await call(callerEndpoint(), 'worktrees.list', {}));
  const [worktree, other] =
    own.length === 0 && name && paneEndpoint() ? matching(await callAsPerson('worktrees.list', {})) : own;
  if (other) throw new Error(`Several worktrees are called "${name}"; use an id from \`tandem worktrees\`.`);
  if (worktree)
    return {
      worktree,
      reach: own.length > 0 ? (operation, input) => call(callerEndpoint(), operation, input) : callAsPerson,
    };
  throw new Error(
    `${name ? `There is no worktree "${name}"` : 'This is not a worktree that Tandem made, so name one'}; \`tandem worktrees\` lists them.`,
  );
}

async function list(options: Printing): Promise<void> {
  const { worktrees } = await callAsPerson('worktrees.list', {});
  const rows = worktrees.map(({ id, branch, base, setup, listening, block_ids, path }) => [
    id,
    branch,
    base ?? '',
    setup,
    String(block_ids.length),
    listening.map((port) => `:${port}`).join(' '),
    underHome(homedir(), path),
  ]);
  const table = columns([['ID', 'BRANCH', 'BASE', 'SETUP', 'PANES', 'LISTENING', 'FOLDER'], ...rows]);
  const notes = worktrees.flatMap(({ id, problem, warnings }) =>
    [problem ?? [], warnings].flat().map((text) => printable(`${id}: ${text}`)),
  );
  print(
    options,
    { worktrees },
    rows.length > 0
      ? [table, ...notes].join('\n')
      : 'There are no worktrees. `tandem open --worktree` makes one.',
  );
}

const plain = (text: string): string =>
  printable(stripVTControlCharacters(text).replaceAll(/\r\n?/g, '\n')).trimEnd();

async function setUp(
  action: 'run' | 'stop' | 'skip' | 'read',
  name: string | undefined,
  _options: object,
  command: Command,
): Promise<void> {
  const {
    worktree: { id },
    reach,
  } = await find(name);
  if (action !== 'read')
    return print(command.optsWithGlobals(), await callAsPerson('worktrees.setUp', { id, action }), '');
  const tail = await reach('worktrees.setUpOutput', { id });
  print(command.optsWithGlobals(), tail, plain(tail.text));
}

async function remove(name: string, { ignored }: { ignored?: string[] }, command: Command): Promise<void> {
  const { id, path } = (await find(name)).worktree;
  const removal = await callAsPerson('worktrees.remove', { id, ignored });
  const said = [!removal.removed && `Kept the worktree ${path}.`, removal.reason, removal.warning]
    .filter(Boolean)
    .join(' ');
  print(command.optsWithGlobals(), removal, printable(said));
  if (!removal.removed) process.exitCode = 1;
}

const serviceRow = ({ name, state, exit_code, port, listening, command }: ServiceSummary): string[] => [
  name,
  exit_code === undefined ? state : `exit ${exit_code}`,
  `http://localhost:${listening.includes(port) ? port : (listening[0] ?? port)}`,
  command,
];

async function service(
  action: 'list' | 'start' | 'stop' | 'restart' | 'read',
  name: string | undefined,
  options: Printing & { worktree?: string },
): Promise<void> {
  const { worktree, reach } = await find(options.worktree);
  const { id, services } = worktree;
  if (action === 'list')
    return print(
      options,
      { services },
      services.length > 0
        ? columns([['NAME', 'STATE', 'ADDRESS', 'COMMAND'], ...services.map(serviceRow)])
        : 'This worktree has no services.',
    );
  const chosen = name ?? (services.length === 1 ? services[0]?.name : undefined);
  if (chosen === undefined) throw new Error('Name a service; `tandem service` lists them.');
  if (action === 'read') {
    const tail = await reach('worktrees.serviceOutput', { id, name: chosen });
    return print(options, tail, plain(tail.text));
  }
  const answer = await reach('worktrees.service', { id, name: chosen, action });
  print(options, answer, columns([serviceRow(answer)]));
}

export function addWorktreeCommands(program: Command): void {
  const which = 'its branch, folder or id';
  const worktrees = program
    .command('worktrees')
    .description('list, set up and remove the worktrees that Tandem made')
    .option(...JSON_OPTION)
    .action(list);
  worktrees
    .command('setup')
    .description('run a set-up again, stop it, skip it and start its agents, or read its output')
    .addArgument(new Argument('<action>').choices(['run', 'stop', 'skip', 'read']))
    .argument('[worktree]', `${which} (default: this one)`)
    .action(setUp);
  worktrees
    .command('remove')
    .description('remove one and its branch, unless that would lose work')
    .argument('<worktree>', which)
    .option('--ignored <name...>', 'the ignored files that may be deleted with it')
    .action(remove);
  program
    .command('service')
    .description("list, start, stop, restart or read a worktree's services")
    .addArgument(
      new Argument('[action]').choices(['list', 'start', 'stop', 'restart', 'read']).default('list'),
    )
    .argument('[name]', 'needed if it has several')
    .option('-w, --worktree <worktree>', `${which} (default: this one)`)
    .option(...JSON_OPTION)
    .action(service);
}
