import { PANE_VARIABLES } from '../mcp-server';
import type { ConfigField, ProviderFacts } from './facts';

export const copilot: ProviderFacts = {
  name: 'Copilot CLI',
  install: 'npm install -g @github/copilot',
  modes: [
    { id: 'default', name: 'Agent', description: 'Asks before edits and commands' },
    { id: 'plan', name: 'Plan', description: 'Plans the work before it does any' },
    { id: 'autopilot', name: 'Autopilot', description: 'Goes on until the task is done, and never asks' },
  ],
  looserModes: ['autopilot'],
  statusRules: [
    {
      name: 'trust',
      status: 'opening',
      screen: 'Do you trust the files in this folder?',
      footer: 'esc to cancel',
    },
    { name: 'permission', status: 'needs_input', screen: 'Do you want to', footer: 'esc to cancel' },
    { name: 'question', status: 'needs_input', screen: 'Copilot needs information', footer: 'esc cancel' },
    { name: 'working', status: 'working', footer: 'esc interrupt' },
  ],
  mcpConfig: {
    format: 'json',
    file: { folder: '.copilot', name: 'mcp-config.json' },
    variable: 'COPILOT_HOME',
    entry: ['mcpServers', 'tandem'],
    fields: ({ command, args, dataFolder }, { tools }) => [
      [['type'], 'local'],
      [['command'], command],
      [['args'], args],
      [['tools'], Array.isArray(tools) ? (tools as string[]) : ['*']],
      ...PANE_VARIABLES.map((name): ConfigField => [['env', name], `\${${name}:-}`]),
      [['env', 'TANDEM_HOME'], dataFolder],
    ],
  },
};
