import { PANE_VARIABLES } from '../mcp-server';
import type { ConfigField, ProviderFacts } from './facts';

export const gemini: ProviderFacts = {
  name: 'Gemini CLI',
  install: 'npm install -g @google/gemini-cli',
  conversation: true,
  looserModes: ['autoEdit', 'yolo'],
  statusInTitle(title) {
    if (title.startsWith('✋  Action Required')) return 'needs_input';
    if (title.startsWith('◇  Ready')) return 'idle';
    return /^[✦⏲] {2}\S/.test(title) ? 'working' : undefined;
  },
  commandWrapper: /^ *trap '.*' EXIT\n([^]*)\n\)\n__code=/m,
  mcpConfig: {
    format: 'jsonc',
    file: { folder: '', name: '.gemini/settings.json' },
    variable: 'GEMINI_CLI_HOME',
    entry: ['mcpServers', 'tandem'],
    fields: ({ command, args, dataFolder }) => [
      [['command'], command],
      [['args'], args],
      // Gemini CLI withholds any variable with TOKEN in its name, unless it is named here.
      ...PANE_VARIABLES.map((name): ConfigField => [['env', name], `\${${name}}`]),
      [['env', 'TANDEM_HOME'], dataFolder],
    ],
  },
};
