// All that a provider needs to run for a pane: its program, the guarded environment, and Tandem's tools.
import { PANE_VARIABLES } from '@shared/mcp-server';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Common } from '../../storage/common';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Shells } from '../../terminal/shells/shells';
import type { Approvals } from '../../workspace/approvals/approvals';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Attachments } from '../attachments/attachments';
import { mcpServer } from '../mcp-server';
import { findAgentProgram } from '../program';
import type { Failure, ProviderSetup } from '../providers/adapter';
import type { Listing } from '../providers/catalog';
import type { Subagents } from '../subagents/subagents';
import type { RunRequest } from './run';

/** What conversations and children both need in order to run a provider. */
export interface RunOptions extends Common<'system' | 'dataFolder' | 'settings'> {
  shellSetup: ShellSetup;
  attachments: Attachments;
  panes: Panes;
  shells: Shells;
  approvals: Approvals;
  subagents: Subagents;
  worktreeRecords: WorktreeRecords;
}

export async function attachmentsOf(
  { attachments }: RunOptions,
  pane: Pane,
  listing: Listing | undefined,
): Promise<string> {
  return listing?.adapter.listsFolders ? attachments.folderFor(pane.id) : attachments.folder;
}

export async function isInstalled(
  { system, shellSetup }: RunOptions,
  { command }: Listing,
): Promise<boolean> {
  const [file = ''] = command;
  await shellSetup.environmentWith(file);
  return findAgentProgram({ system, env: await shellSetup.commandEnvironment() }, file) !== undefined;
}

/** `where` is asked last, since the answer may change while the rest is made ready. */
export async function prepareRun(
  options: RunOptions,
  pane: Pane,
  listing: Listing,
  where: () => Pick<ProviderSetup, 'cwd' | 'resume' | 'mode' | 'model' | 'login'> & Pick<RunRequest, 'args'>,
): Promise<RunRequest | Failure> {
  const { system, dataFolder, shellSetup } = options;
  const { name, adapter, command } = listing;
  const [file = '', ...args] = command;
  await shellSetup.environmentWith(file);
  const env = await shellSetup.guardedEnvironment(pane.id);
  const attachments = await attachmentsOf(options, pane, listing);

  const program = findAgentProgram({ system, env }, file);
  if (!program)
    return {
      kind: 'missing',
      text: `${name} is not installed: "${file}" is not on your PATH.`,
      command: listing.install,
    };
  const { cwd, args: chosenArgs, ...chosen } = where();
  // An agent must never go to work in a folder other than the one that it was given.
  if (!system.canEnter(cwd))
    return {
      kind: 'error',
      text: `${name} cannot start, because the folder ${cwd} is gone or cannot be entered.`,
    };
  const mcp = {
    ...mcpServer(system, dataFolder),
    env: Object.fromEntries(PANE_VARIABLES.map((variable) => [variable, env[variable] ?? ''])),
  };
  return {
    adapter,
    program: [...program, ...args],
    args: chosenArgs,
    env: { ...env, ...options.worktreeRecords.variablesIn(cwd) },
    setup: { name, cwd, mcp, attachments, ...chosen },
  };
}
