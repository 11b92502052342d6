import { PANE_VARIABLES } from '../mcp-server';
import type { ConfigField, ProviderFacts } from './facts';

export const gemini: ProviderFacts = {
  name: 'Gemini CLI',
  install: 'npm install -g @google/gemini-cli',
  modes: [
    { id: 'default', name: 'Default', description: 'Asks before edits and commands' },
    { id: 'autoEdit', name: 'Auto Edit', description: 'Edits without asking' },
    { id: 'plan', name: 'Plan', description: 'Only reads' },
    { id: 'yolo', name: 'YOLO', description: 'Never asks' },
  ],
  models: ['auto', 'pro', 'flash'],
  looserModes: ['autoEdit', 'yolo'],
  statusRules: [
    { name: 'trust', status: 'opening', footer: ". Don't trust" },
    { name: 'sign-in', status: 'opening', screen: '. Use Gemini API Key', footer: 'tos-privacy' },
    { name: 'question', status: 'needs_input', title: '✋  Action Required', anywhere: true },
    { name: 'ready', status: 'idle', title: '◇  Ready', anywhere: true },
    { name: 'working', status: 'working', title: '✦  ', anywhere: true },
    { name: 'waiting for a command', status: 'working', title: '⏲  ', anywhere: true },
  ],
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
