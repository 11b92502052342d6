import { PANE_VARIABLES } from '../mcp-server';
import type { ConfigField, ProviderFacts } from './facts';

export const opencode: ProviderFacts = {
  name: 'OpenCode',
  install: 'npm install -g opencode-ai',
  modes: [
    { id: 'default', name: 'Ask first', description: 'Asks before edits, commands and fetches' },
    { id: 'build', name: 'Build', description: 'Follows its own settings, which by default ask nothing' },
    { id: 'plan', name: 'Plan', description: 'Edits no files, and asks before commands' },
  ],
  hasOwnModes: true,
  looserModes: ['build'],
  // In a narrow pane its footers are cut off, or wrap in columns, so each state is also known by how its footer starts.
  statusRules: [
    { name: 'permission', status: 'needs_input', screen: 'Permission required', footer: 'Allow once' },
    { name: 'question', status: 'needs_input', footer: 'esc dismiss' },
    { name: 'narrow question', status: 'needs_input', screen: 'Type your own answer', footer: '↑↓ select' },
    { name: 'working', status: 'working', footer: 'esc interrupt' },
    { name: 'spinner', status: 'working', footer: '⬝' },
    { name: 'about to be interrupted', status: 'working', footer: 'esc again to interrupt' },
  ],
  mcpConfig: {
    format: 'jsonc',
    file: { folder: '.config', name: 'opencode/opencode.json' },
    preferredFile: { folder: '.config', name: 'opencode/opencode.jsonc' },
    variable: 'XDG_CONFIG_HOME',
    entry: ['mcp', 'tandem'],
    fields: ({ command, args, dataFolder }, { enabled }) => [
      [['type'], 'local'],
      [['command'], [command, ...args]],
      ...PANE_VARIABLES.map((name): ConfigField => [['environment', name], `{env:${name}}`]),
      [['environment', 'TANDEM_HOME'], dataFolder],
      ...(enabled === false ? [[['enabled'], true] as const] : []),
    ],
    inUsualForm({ command: argv, environment, ...others }) {
      const [command, ...args] = Array.isArray(argv) ? (argv as unknown[]) : [argv];
      const variables = Object.entries(environment ?? {}).map(([name, value]) => [
        name,
        String(value).replaceAll(/\{env:(\w+)\}/g, '$${$1}'),
      ]);
      return { ...others, command, args, env: Object.fromEntries(variables) };
    },
  },
};
