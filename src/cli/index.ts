// The `tandem` command.
import { Command, Option } from 'commander';
import { Grant } from '@shared/api/devices';
import { PaneStatus } from '@shared/api/panes';
import { messageOf } from '@shared/errors';
import { description, version } from '../../package.json';
import { addConnectCommand } from './connect/command';
import { addGuardCommands } from './guards/command';
import { openApp, serve } from './launch';
import { notify } from './notify';
import { pair } from './pair';

const program = new Command('tandem')
  .description(`${description}.\nWith no command, it opens the app.`)
  .version(version);
program
  .command('serve')
  .description('run the shells and the API with no window')
  .action(() => serve(import.meta.dirname));
program
  .command('pair')
  .description('print a QR code that pairs a phone')
  .addOption(new Option('--grant <grant>', 'what the phone may do').choices(Grant.options).default('view'))
  .action(pair);
program
  .command('mcp')
  .description("serve this pane's shared shell to an agent, as MCP tools over stdio")
  // Loaded on demand, since no other command needs its library.
  .action(async () => (await import('./mcp/server')).serveMcp());
program
  .command('notify')
  .description("set this pane's status, as in: make; tandem notify 'The build is over'")
  .argument('[message...]')
  .addOption(new Option('--status <status>').choices(PaneStatus.options).default('needs_input'))
  .action(notify);
addConnectCommand(program);
addGuardCommands(program);

const args = process.argv.slice(2);
try {
  await (args.length === 0 ? openApp(import.meta.dirname) : program.parseAsync(args, { from: 'user' }));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
