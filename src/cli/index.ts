// The `tandem` command.
import { Command } from 'commander';
import { messageOf } from '@shared/errors';
import { description, version } from '../../package.json';
import { addConnectCommand } from './agent-setup/command';
import { addApprovalCommands } from './commands/approvals';
import { addConversationCommands } from './commands/conversations';
import { addDeviceCommands } from './commands/devices';
import { addExtensionCommands } from './commands/extensions';
import { namesFolder, openFolder } from './commands/folder';
import { addInboxCommands } from './commands/inbox';
import { addPairingCommands } from './commands/pair';
import { addPaneCommands } from './commands/panes';
import { addShellCommands } from './commands/shells';
import { addWorktreeCommands } from './commands/worktrees';
import { addGuardCommands } from './guards/command';
import { attach, openApp, serve } from './launch';
import type { Printing } from './print';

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
addConversationCommands(program);
addWorktreeCommands(program);
addInboxCommands(program);
addApprovalCommands(program);
addExtensionCommands(program);
program
  .command('serve')
  .description('run the shells and the API with no window')
  .action(() => serve(import.meta.dirname));
program
  .command('attach')
  .description('open the workspace of a Tandem that runs on another machine, through SSH')
  .argument('<host>', '[user@]host[:port], or an alias from your SSH config')
  .option('--home <folder>', 'its data folder there, if that is not the usual one')
  .action((host: string, { home }: { home?: string }) => attach(import.meta.dirname, { host, home }));
program
  .command('doctor')
  .description('check the runtime, shells, agents and listeners, and say how to fix what is wrong')
  .option('--json', 'print the findings as JSON')
  .action(async (options: Printing) =>
    (await import('./doctor/doctor')).doctor(import.meta.dirname, options),
  );
addPairingCommands(program);
addDeviceCommands(program);
program
  .command('mcp')
  .description("serve this pane's shared shell to an agent, as MCP tools over stdio")
  // Loaded on demand, since no other command needs its library.
  .action(async () => (await import('./mcp/server')).serveMcp());
addConnectCommand(program);
addGuardCommands(program);

// A reader such as `head` may leave before all is printed.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

const args = process.argv.slice(2);
const [word = ''] = args;
try {
  if (args.length === 0) await openApp(import.meta.dirname);
  else if (
    args.length === 1 &&
    namesFolder(word, ['help', ...program.commands.map((command) => command.name())])
  )
    await openFolder(import.meta.dirname, word);
  else await program.parseAsync(args, { from: 'user' });
} catch (error) {
  console.error(messageOf(error));
  process.exitCode ||= 1;
}
