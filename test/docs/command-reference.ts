// Writes the reference in docs/cli.md from the command's own help.
import type { Command } from 'commander';
import { createProgram } from '../../src/cli/program';

const WIDTH = 110;

function helpOf(command: Command): string {
  let text = '';
  command
    .configureOutput({
      writeOut: (part) => void (text += part),
      getOutHelpWidth: () => WIDTH,
      getOutHasColors: () => false,
    })
    .helpOption(false)
    .outputHelp();
  return text.replaceAll(/ +$/gm, '').trim();
}

/** Commander lists its own `help` among the visible commands, and that has no page. */
const subcommands = (command: Command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((one) => command.commands.includes(one));

/** A subcommand that takes nothing is described in full by its parent's list. */
const saysMore = (command: Command) => command.options.length + command.registeredArguments.length > 0;

export function commandReference(): string {
  const block = (commands: Command[]) => `\`\`\`text\n${commands.map(helpOf).join('\n\n')}\n\`\`\``;
  return subcommands(createProgram(''))
    .map((one) => `### tandem ${one.name()}\n\n${block([one, ...subcommands(one).filter(saysMore)])}`)
    .join('\n\n');
}
