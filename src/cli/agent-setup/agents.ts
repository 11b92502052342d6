// Where each agent CLI keeps its user-level MCP servers, and what Tandem's entry there must say.
import { existsSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { findDataFolder } from '@shared/data-folder';
import { mcpCommand, PANE_VARIABLES } from '@shared/mcp-server';
import type { KnownProvider } from '@shared/providers';
import type { Format, Path, Table, Value } from './format';
import { jsonFormat } from './json';
import { tomlFormat } from './toml';

/** The system and the user that a config is written for. */
export interface Machine {
  platform: string;
  env: Readonly<Record<string, string | undefined>>;
  home: string;
}

/** With no value, the field must be absent. */
export type Field = readonly [Path, Value | undefined];

export interface Agent {
  format: Format;
  /** The path of Tandem's entry. */
  entry: Path;
  file(machine: Machine): string;
  /** The fields that are Tandem's. Any others in `present` are the user's. */
  fields(machine: Machine, present: Table): Field[];
  /** A setting outside the entry that it cannot work without. Removal leaves it, since it may be the user's too. */
  needs?: { table: Path; key: string; value: boolean; why: string };
}

const dataFolderOf = ({ platform, env, home }: Machine): string =>
  resolve(findDataFolder(platform, env, home));

function start(machine: Machine): Field[] {
  const { command, args } = mcpCommand(
    join(dataFolderOf(machine), 'bin', 'tandem'),
    machine.platform === 'win32',
  );
  return [
    [['command'], command],
    [['args'], args],
  ];
}

/** Written out, because an agent that is started outside Tandem has no other way to find the data folder. */
const tandemHome = (machine: Machine): Field => [['env', 'TANDEM_HOME'], dataFolderOf(machine)];

export const AGENTS: Record<KnownProvider, Agent> = {
  claude: {
    format: jsonFormat({ comments: false }),
    entry: ['mcpServers', 'tandem'],
    file({ env, home }) {
      // Early versions kept it here, and it still wins where it exists.
      const early = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), '.config.json');
      return existsSync(early) ? early : resolve(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
    },
    fields: (machine) => [
      [['type'], 'stdio'],
      ...start(machine),
      // Without a default, a variable that is not set is an error in the config.
      ...PANE_VARIABLES.map((name): Field => [['env', name], `\${${name}:-}`]),
      tandemHome(machine),
    ],
  },

  codex: {
    format: tomlFormat,
    entry: ['mcp_servers', 'tandem'],
    file: ({ env, home }) => resolve(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    needs: {
      table: ['features'],
      key: 'daemon_auto_start',
      value: false,
      why:
        "Codex's shared background server would send every Codex to the first one's pane, so it must be off. " +
        'If it is running now, end it with: codex app-server daemon stop',
    },
    fields(machine, { env_vars, enabled }) {
      const named = Array.isArray(env_vars) ? (env_vars as string[]) : [];
      return [
        ...start(machine),
        // Codex passes on no variable that is not named here.
        [['env_vars'], [...named, ...PANE_VARIABLES.filter((name) => !named.includes(name))]],
        tandemHome(machine),
        // A value that was pasted in would tie every Codex to one pane.
        ...PANE_VARIABLES.map((name): Field => [['env', name], undefined]),
        ...(enabled === false ? [[['enabled'], true] as const] : []),
      ];
    },
  },

  gemini: {
    format: jsonFormat({ comments: true }),
    entry: ['mcpServers', 'tandem'],
    file: ({ env, home }) => resolve(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json'),
    fields: (machine) => [
      ...start(machine),
      // Gemini CLI withholds any variable with TOKEN in its name, unless it is named here.
      ...PANE_VARIABLES.map((name): Field => [['env', name], `\${${name}}`]),
      tandemHome(machine),
    ],
  },
};

export function isInstalled(provider: KnownProvider, { platform, env }: Machine): boolean {
  const extensions = platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return (env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => extensions.map((extension) => join(folder, provider + extension)))
    .some((path) => existsSync(path) && statSync(path).isFile());
}
