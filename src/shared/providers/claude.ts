import { PANE_VARIABLES } from '../mcp-server';
import type { ConfigField, ProviderFacts } from './facts';

export const claude: ProviderFacts = {
  name: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code',
  modes: [
    { id: 'default', name: 'Ask first', description: 'Asks before edits and commands that change things' },
    { id: 'acceptEdits', name: 'Accept edits', description: 'Changes files in its folder without asking' },
    { id: 'plan', name: 'Plan', description: 'Explores, and proposes a plan before it changes anything' },
    { id: 'auto', name: 'Auto', description: 'A model judges each action in your place' },
    { id: 'dontAsk', name: 'Never ask', description: 'Denies whatever is not already allowed' },
    { id: 'bypassPermissions', name: 'Bypass permissions', description: 'Does everything without asking' },
  ],
  models: ['opus', 'sonnet', 'haiku'],
  looserModes: ['acceptEdits', 'auto', 'bypassPermissions'],
  mcpConfig: {
    format: 'json',
    file: { folder: '', name: '.claude.json' },
    preferredFile: { folder: '.claude', name: '.config.json' },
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
