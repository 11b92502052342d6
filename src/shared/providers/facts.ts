// What the pages, the services and the command know of a provider. Pages load it, so it holds data and small pure
// functions. How to run a provider is in `src/main/agents/providers`.
import type { StatusRule } from '../status-rules';
import type { Choice } from '../transcript';

/** A path inside Tandem's entry, and its value. With no value, the field must be absent. */
export type ConfigField = readonly [readonly string[], string | boolean | readonly string[] | undefined];

export interface ConfigFile {
  /** Under the home folder. The config's `variable`, if it is set, replaces the two. */
  folder: string;
  name: string;
}

/** The user-level config in which `tandem connect` registers Tandem's MCP server. */
export interface McpConfig {
  format: 'json' | 'jsonc' | 'toml';
  file: ConfigFile;
  /** Another file that the CLI reads, which wins if it exists. */
  preferredFile?: ConfigFile;
  variable: string;
  /** The path of Tandem's entry. */
  entry: readonly string[];
  /**
   * The fields that are Tandem's. Any others in `present` are the user's. `dataFolder` must become `TANDEM_HOME`,
   * because an agent that is started outside Tandem has no other way to find it.
   */
  fields(
    server: { command: string; args: string[]; dataFolder: string },
    present: Record<string, unknown>,
  ): ConfigField[];
  /** For an entry in a form of its own: the same with `command`, `args` and `env`, and `${NAME}` for a variable. */
  inUsualForm?(entry: Record<string, unknown>): Record<string, unknown>;
  /** A setting outside the entry that it cannot work without. Removal leaves it, since it may be the user's too. */
  needs?: { table: readonly string[]; key: string; value: boolean; why: string };
}

export interface ProviderFacts {
  name: string;
  /** The command that installs it. */
  install: string;
  /** The permission modes that it can be launched in. The one that asks first has the id `default`. */
  modes: readonly Choice[];
  /** The person can define other modes in its own settings. */
  hasOwnModes?: true;
  /** Names for models that stay the same from one release to the next. */
  models?: readonly string[];
  /** Its permission modes that allow more than asking first does. */
  looserModes?: readonly string[];
  /** How its text interface shows its state, for when it reports none. The first that matches decides. */
  statusRules?: readonly StatusRule[];
  /** Matches the script that it gives its shell. The first group is the command that the agent asked for. */
  commandWrapper?: RegExp;
  mcpConfig: McpConfig;
}
