import type { Command } from './command';

export const LAUNCHER_COMMANDS = {
  'agent.new': { title: 'New Agent…', menu: 'File/new', key: 'Mod+I' },
} as const satisfies Record<string, Command>;

export const CONNECT_COMMANDS = {
  'agent.connect': { title: 'Connect an Agent…', menu: 'File/devices' },
} as const satisfies Record<string, Command>;
