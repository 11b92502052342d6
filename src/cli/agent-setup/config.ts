// Works out, from a provider's facts, where one user's config is and what Tandem's entry there must say.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findDataFolder } from '@shared/data-folder';
import { mcpCommand } from '@shared/mcp-server';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import type { ConfigField, ConfigFile, McpConfig } from '@shared/providers/facts';
import type { Format, Table } from './format';
import { jsonFormat } from './json';
import { tomlFormat } from './toml';

/** The user, and the system, that a config is written for. */
export interface Account {
  platform: string;
  env: Readonly<Record<string, string | undefined>>;
  home: string;
}

export interface Config extends Pick<McpConfig, 'entry' | 'needs'> {
  format: Format;
  file: string;
  fields(present: Table): ConfigField[];
  inUsualForm(entry: Table): Table;
}

const FORMATS: Record<McpConfig['format'], Format> = {
  json: jsonFormat({ comments: false }),
  jsonc: jsonFormat({ comments: true }),
  toml: tomlFormat,
};

export function configOf(provider: KnownProvider, { platform, env, home }: Account): Config {
  const facts = PROVIDERS[provider].mcpConfig;
  const pathOf = ({ folder, name }: ConfigFile): string =>
    resolve(env[facts.variable] || join(home, folder), name);
  const preferred = facts.preferredFile && pathOf(facts.preferredFile);
  const dataFolder = resolve(findDataFolder(platform, env, home));
  const server = { ...mcpCommand(join(dataFolder, 'bin', 'tandem'), platform === 'win32'), dataFolder };
  return {
    ...facts,
    format: FORMATS[facts.format],
    file: preferred && existsSync(preferred) ? preferred : pathOf(facts.file),
    fields: (present) => facts.fields(server, present),
    inUsualForm: (entry) => facts.inUsualForm?.(entry) ?? entry,
  };
}
