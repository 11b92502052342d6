// The `tandem` command with only the guards' part, which builds and starts in a fraction of the time.
import { Command } from 'commander';
import { addGuardCommands } from '../../../src/cli/guards/command';

const program = new Command('tandem');
addGuardCommands(program);
await program.parseAsync(process.argv.slice(2), { from: 'user' });
