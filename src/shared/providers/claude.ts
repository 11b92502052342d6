import { PANE_VARIABLES } from '../mcp-server';
import type { ConfigField, ProviderFacts } from './facts';

export const claude: ProviderFacts = {
  name: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  conversation: true,
  looserModes: ['acceptEdits', 'auto', 'bypassPermissions'],
  mcpConfig: {
    format: 'json',
    file: { folder: '', name: '.claude.json' },
    formerFile: { folder: '.claude', name: '.config.json' },
    variable: 'CLAUDE_CONFIG_DIR',
    entry: ['mcpServers', 'tandem'],
    fields: ({ command, args, dataFolder }) => [
      [['type'], 'stdio'],
      [['command'], command],
      [['args'], args],
      // Without a default, a variable that is not set is an error in the config.
      ...PANE_VARIABLES.map((name): ConfigField => [['env', name], `\${${name}:-}`]),
      [['env', 'TANDEM_HOME'], dataFolder],
    ],
  },
};
