// Every subcommand of `tandem`, with its options and help. The manual's reference is made from this.
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { addConnectCommand } from './agent-setup/command';
import { addAttachCommand } from './attach/command';
import { addApprovalCommands } from './commands/approvals';
import { addCompletionCommands } from './commands/completions';
import { addConversationCommands } from './commands/conversations';
import { addDeviceCommands } from './commands/devices';
import { addExtensionCommands } from './commands/extensions';
import { addInboxCommands } from './commands/inbox';
import { addMachineCommands } from './commands/machines';
import { addPairingCommands } from './commands/pair';
import { addPaneCommands } from './commands/panes';
import { addSearchCommand } from './commands/search';
import { addShellCommands } from './commands/shells';
import { addWorktreeCommands } from './commands/worktrees';
import { addGuardCommands } from './guards/command';
import { serve } from './launch';
import type { Printing } from './print';

/** `build` is the folder of the built entry scripts. */
export function createProgram(build: string): Command {
  const program = new Command('tandem')
    .description(
      `${description}.\nWith no command, it opens the app. With a folder, as in \`tandem .\`, it opens that as a workspace.`,
    )
    .version(version)
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText(
      'after',
      `
Name a pane by its title or id. Inside a pane, commands act as that pane's agent: they use its
drawer, and reach other panes once the person allows that. Outside Tandem they act as its owner.`,
    );
  addPaneCommands(program);
  addShellCommands(program);
  addSearchCommand(program);
  addConversationCommands(program);
  addWorktreeCommands(program);
  addInboxCommands(program);
  addApprovalCommands(program);
  addExtensionCommands(program);
  program
    .command('serve')
    .description('run the shells and the API with no window')
    .action(() => serve(build));
  addAttachCommand(program, build);
  program
    .command('doctor')
    .description('check the runtime, shells, agents and listeners, and say how to fix what is wrong')
    .option('--json', 'print the findings as JSON')
    .action(async (options: Printing) => (await import('./doctor/doctor')).doctor(build, options));
  addPairingCommands(program);
  addDeviceCommands(program);
  addMachineCommands(program);
  program
    .command('mcp')
    .description("serve this pane's shared shell to an agent, as MCP tools over stdio")
    // Loaded on demand, since no other command needs its library.
    .action(async () => (await import('./mcp/server')).serveMcp());
  addConnectCommand(program);
  addGuardCommands(program);
  addCompletionCommands(program);

  return program;
}
