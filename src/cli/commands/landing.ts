// The commands under `tandem worktrees` that check a worktree's work, and land or discard it.
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { DISCARD_DAYS, How } from '@shared/api/landing';
import { call, callAsPerson, callerEndpoint, paneEndpoint } from '../client/instance';
import { findWorktree, WHICH } from '../client/worktree-names';
import { confirm } from '../confirm';
import { columns, plainOutput, print, printable } from '../print';

/** Enough of a failed check's output to act on. */
const FAILURE_LINES = 30;

async function check(
  name: string | undefined,
  { only }: { only?: string[] },
  command: Command,
): Promise<void> {
  const { worktree, reach } = await findWorktree(name);
  const answer = await callAsPerson('checks.run', { id: worktree.id, names: only });
  const checks = answer.checks.filter((one) => only?.includes(one.name) ?? true);
  const said = [
    checks.length > 0
      ? columns(checks.map((one) => [one.name, one.state, one.note ?? '']))
      : 'Its project file has no checks.',
  ];
  for (const failed of checks.filter(({ state }) => state === 'failed')) {
    const { text } = await reach('checks.output', { id: worktree.id, name: failed.name });
    said.push(`\n$ ${printable(failed.command)}`, ...plainOutput(text).split('\n').slice(-FAILURE_LINES));
  }
  print(command.optsWithGlobals(), answer, said.join('\n'));
  if (checks.some(({ state }) => state !== 'passed')) process.exitCode = 1;
}

async function land(
  name: string | undefined,
  options: { how: How; message?: string; uncommitted?: 'commit' | 'leave' },
  command: Command,
): Promise<void> {
  const { id, checks } = (await findWorktree(name)).worktree;
  const doubtful = checks
    .filter(({ state }) => state !== 'passed')
    .map((one) => `${one.name} (${one.state})`);
  if (doubtful.length > 0) console.error(printable(`Not every check is passing: ${doubtful.join(', ')}.`));
  const landing = await callAsPerson('worktrees.land', { id, ...options });
  print(
    command.optsWithGlobals(),
    landing,
    printable(landing.landed ? `Landed as ${landing.commit}.` : `It did not land. ${landing.reason}`),
  );
  if (!landing.landed) process.exitCode = 1;
}

async function pullRequest(
  name: string | undefined,
  options: { title?: string; body?: string; draft?: boolean },
  command: Command,
): Promise<void> {
  const { id } = (await findWorktree(name)).worktree;
  const opened = await callAsPerson('worktrees.pullRequest', { id, ...options });
  print(command.optsWithGlobals(), opened, printable(opened.url));
}

async function discard(name: string, { yes }: { yes?: boolean }, command: Command): Promise<void> {
  const { id } = (await findWorktree(name)).worktree;
  // In a pane, the approval names them.
  const { not_kept } =
    yes || paneEndpoint() ? { not_kept: [] } : await call(callerEndpoint(), 'worktrees.discarding', { id });
  if (not_kept.length > 0) {
    console.error(printable(not_kept.join('\n')));
    if (!process.stdin.isTTY || !(await confirm('Discard it?')))
      throw new Error('It was not discarded. Add --yes to go ahead unasked.');
  }
  const answer = await callAsPerson('worktrees.discard', { id });
  const undoing = `\`tandem worktrees restore ${id}\` brings it back, for ${DISCARD_DAYS} days.`;
  print(
    command.optsWithGlobals(),
    answer,
    printable(
      [...answer.not_kept.filter((loss) => !not_kept.includes(loss)), answer.warning, undoing]
        .filter(Boolean)
        .join('\n'),
    ),
  );
}

async function restore(name: string, _options: object, command: Command): Promise<void> {
  const { discarded } = await callAsPerson('worktrees.list', {});
  const [found, other] = discarded.filter(({ id, branch, path }) =>
    [id, branch, basename(path)].includes(name),
  );
  if (!found || other)
    throw new Error(
      `${other ? 'Several discarded worktrees are' : 'No discarded worktree is'} called "${name}"; use an id from \`tandem worktrees\`.`,
    );
  const restored = await callAsPerson('worktrees.restore', { id: found.id });
  print(command.optsWithGlobals(), restored, printable(`${restored.path} is back, on ${restored.branch}.`));
}

export function addLandingCommands(worktrees: Command): void {
  const own = ['[worktree]', `${WHICH} (default: this one)`] as const;
  worktrees
    .command('check')
    .description("run the project's checks, and exit with 1 unless all pass")
    .argument(...own)
    .option('--only <name...>', 'the checks to run')
    .action(check);
  worktrees
    .command('land')
    .description('take its commits into its base')
    .argument(...own)
    .addOption(new Option('--how <way>').choices(How.options).default('merge'))
    .option('-m, --message <text>', "the commit's message")
    .addOption(
      new Option('--uncommitted <what>', 'what to do with uncommitted changes').choices(['commit', 'leave']),
    )
    .action(land);
  worktrees
    .command('pr')
    .description('push its commits, and open a pull request with gh')
    .argument(...own)
    .option('-t, --title <text>', "default: its first commit's subject")
    .option('--body <text>')
    .option('--draft')
    .action(pullRequest);
  worktrees
    .command('discard')
    .description(
      `close its panes and remove it with all that is in it, which can be undone for ${DISCARD_DAYS} days`,
    )
    .argument('<worktree>', WHICH)
    .option('-y, --yes', 'do not ask about what it cannot keep')
    .action(discard);
  worktrees
    .command('restore')
    .description('bring back one that was discarded')
    .argument('<worktree>', WHICH)
    .action(restore);
}
