// The `tandem` command.
import { messageOf } from '@shared/errors';
import { openOrAttach } from './attach/command';
import { namesFolder, openFolder } from './commands/folder';
import { createProgram } from './program';

const program = createProgram(import.meta.dirname);

// A reader such as `head` may leave before all is printed.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

const args = process.argv.slice(2);
const [word = ''] = args;
try {
  if (args.length === 0) await openOrAttach(import.meta.dirname);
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
