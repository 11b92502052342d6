import { PANE_VARIABLES } from '../mcp-server';
import type { ConfigField, ProviderFacts } from './facts';

export const codex: ProviderFacts = {
  name: 'Codex',
  install: 'npm install -g @openai/codex',
  modes: [
    { id: 'default', name: 'Ask first', description: 'Reads freely, and asks before it changes anything' },
    { id: 'auto', name: 'Auto', description: 'Works in its folder, and asks to go outside it or online' },
    { id: 'fullAccess', name: 'Full access', description: 'Has no sandbox, and never asks' },
  ],
  looserModes: ['auto', 'fullAccess'],
  statusRules: [
    { name: 'trust', status: 'opening', screen: '. Trust and continue', footer: 'enter continue' },
    { name: 'sign-in', status: 'opening', screen: '. Sign in with ChatGPT', footer: 'enter to continue' },
    { name: 'permission', status: 'needs_input', screen: 'Would you like to', footer: 'enter to confirm' },
    { name: 'working', status: 'working', screen: '• esc to interrupt)' },
  ],
  mcpConfig: {
    format: 'toml',
    file: { folder: '.codex', name: 'config.toml' },
    variable: 'CODEX_HOME',
    entry: ['mcp_servers', 'tandem'],
    needs: {
      table: ['features'],
      key: 'daemon_auto_start',
      value: false,
      why:
        "Codex's shared background server would send every Codex to the first one's pane, so it must be off. " +
        'If it is running now, end it with: codex app-server daemon stop',
    },
    fields({ command, args, dataFolder }, { env_vars, enabled }) {
      const named = Array.isArray(env_vars) ? (env_vars as string[]) : [];
      return [
        [['command'], command],
        [['args'], args],
        // Codex passes on no variable that is not named here.
        [['env_vars'], [...named, ...PANE_VARIABLES.filter((name) => !named.includes(name))]],
        [['env', 'TANDEM_HOME'], dataFolder],
        // A value that was pasted in would tie every Codex to one pane.
        ...PANE_VARIABLES.map((name): ConfigField => [['env', name], undefined]),
        ...(enabled === false ? [[['enabled'], true] as const] : []),
      ];
    },
  },
};
