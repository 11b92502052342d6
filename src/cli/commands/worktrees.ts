// `tandem worktrees` and `tandem service`.
import { homedir } from 'node:os';
import { Argument, type Command } from 'commander';
import type { ServiceSummary } from '@shared/api/worktrees';
import { underHome } from '@shared/wording';
import { callAsPerson } from '../client/instance';
import { findWorktree, WHICH } from '../client/worktree-names';
import { columns, JSON_OPTION, plainOutput, print, printable, type Printing } from '../print';
import { addLandingCommands } from './landing';

async function list(options: Printing): Promise<void> {
  const { worktrees, discarded } = await callAsPerson('worktrees.list', {});
  const rows = worktrees.map(
    ({ id, branch, base, setup, listening, block_ids, path, checks, landed, pull_request }) => [
      id,
      branch,
      base ?? '',
      setup,
      checks.map(({ name, state }) => `${name}:${state}`).join(' '),
      landed ? 'yes' : pull_request ? `#${pull_request.number} ${pull_request.state}` : '',
      String(block_ids.length),
      listening.map((port) => `:${port}`).join(' '),
      underHome(homedir(), path),
    ],
  );
  const table = columns([
    ['ID', 'BRANCH', 'BASE', 'SETUP', 'CHECKS', 'LANDED', 'PANES', 'LISTENING', 'FOLDER'],
    ...rows,
  ]);
  const notes = worktrees.flatMap(({ id, problem, warnings }) =>
    [problem ?? [], warnings].flat().map((text) => printable(`${id}: ${text}`)),
  );
  const kept = discarded.map(({ id, branch, until_ms }) =>
    printable(
      `${id}: ${branch} is discarded, and can be restored until ${new Date(until_ms).toLocaleDateString()}.`,
    ),
  );
  const top = rows.length > 0 ? table : 'There are no worktrees. `tandem open --worktree` makes one.';
  print(options, { worktrees, discarded }, [top, ...notes, ...kept].join('\n'));
}

async function setUp(
  action: 'run' | 'stop' | 'skip' | 'read',
  name: string | undefined,
  _options: object,
  command: Command,
): Promise<void> {
  const {
    worktree: { id },
    reach,
  } = await findWorktree(name);
  if (action !== 'read')
    return print(command.optsWithGlobals(), await callAsPerson('worktrees.setUp', { id, action }), '');
  const tail = await reach('worktrees.setUpOutput', { id });
  print(command.optsWithGlobals(), tail, plainOutput(tail.text));
}

async function remove(name: string, { ignored }: { ignored?: string[] }, command: Command): Promise<void> {
  const { id, path } = (await findWorktree(name)).worktree;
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
  const { worktree, reach } = await findWorktree(options.worktree);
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
    return print(options, tail, plainOutput(tail.text));
  }
  const answer = await reach('worktrees.service', { id, name: chosen, action });
  print(options, answer, columns([serviceRow(answer)]));
}

export function addWorktreeCommands(program: Command): void {
  const worktrees = program
    .command('worktrees')
    .description('list, check, land and discard the worktrees that Tandem made')
    .option(...JSON_OPTION)
    .action(list);
  worktrees
    .command('setup')
    .description('run a set-up again, stop it, skip it and start its agents, or read its output')
    .addArgument(new Argument('<action>').choices(['run', 'stop', 'skip', 'read']))
    .argument('[worktree]', `${WHICH} (default: this one)`)
    .action(setUp);
  worktrees
    .command('remove')
    .description('remove one and its branch, unless that would lose work')
    .argument('<worktree>', WHICH)
    .option('--ignored <name...>', 'the ignored files that may be deleted with it')
    .action(remove);
  addLandingCommands(worktrees);
  program
    .command('service')
    .description("list, start, stop, restart or read a worktree's services")
    .addArgument(
      new Argument('[action]').choices(['list', 'start', 'stop', 'restart', 'read']).default('list'),
    )
    .argument('[name]', 'needed if it has several')
    .option('-w, --worktree <worktree>', `${WHICH} (default: this one)`)
    .option(...JSON_OPTION)
    .action(service);
}
