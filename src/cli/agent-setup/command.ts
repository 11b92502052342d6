import { posix } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { DEFAULT_PROVIDER, KnownProvider, PROVIDERS } from '@shared/providers';
import type { ConnectOptions } from './connect';

function whereConfigIs(provider: KnownProvider): string {
  const { file, variable } = PROVIDERS[provider].mcpConfig;
  return `  ${provider.padEnd(7)} ${posix.join('~', file.folder, file.name).padEnd(24)} or under $${variable}`;
}

const example = (words: string, effect: string): string => `  tandem connect ${words.padEnd(16)} ${effect}`;

const MORE_HELP = `
It adds a server named "tandem" to the agent's user-level config:
${KnownProvider.options.map(whereConfigIs).join('\n')}
The rest of the file stays as it is, and no token is written to it.

Examples:
${example('', 'which agents are connected')}
${example(DEFAULT_PROVIDER, 'show the change, ask, and check a round trip')}
${example(`${DEFAULT_PROVIDER} --remove`, 'take the server out again')}

It exits with 1 if a change was needed and not made, or the round trip failed.`;

export function addConnectCommand(program: Command): void {
  program
    .command('connect')
    .description("give an agent CLI Tandem's MCP server")
    .addArgument(new Argument('[agent]', 'with none, list their states').choices(KnownProvider.options))
    .option('-y, --yes', 'make the change without asking')
    .option('--dry-run', 'show the change, and do nothing')
    .option('--remove', 'take the server out of the config')
    .option('--json', 'print a report as JSON, and never ask')
    .addOption(new Option('--expect <id>', 'make no change but the one with this id').hideHelp())
    .addHelpText('after', MORE_HELP)
    // Loaded on demand, since no other command needs its parsers.
    .action(async (provider: KnownProvider | undefined, options: ConnectOptions) =>
      (await import('./connect')).connect(provider, options),
    );
}
