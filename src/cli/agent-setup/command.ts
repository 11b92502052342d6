import { Argument, type Command, Option } from 'commander';
import { KnownProvider } from '@shared/providers';
import type { ConnectOptions } from './connect';

const MORE_HELP = `
It adds a server named "tandem" to the agent's user-level config:
  claude  ~/.claude.json           or under $CLAUDE_CONFIG_DIR
  codex   ~/.codex/config.toml     or under $CODEX_HOME
  gemini  ~/.gemini/settings.json  or under $GEMINI_CLI_HOME
The rest of the file stays as it is, and no token is written to it.

Examples:
  tandem connect                  which agents are connected
  tandem connect claude           show the change, ask, and check a round trip
  tandem connect codex --remove   take the server out again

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
