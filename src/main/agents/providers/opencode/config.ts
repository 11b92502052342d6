// What Tandem adds to OpenCode's config for one run, through the variable that overrides its files.
import { dirname, join } from 'node:path';
import { mapValues, toMerged } from 'es-toolkit';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { headOf } from '../../files';
import { Arguments } from '../lenient';

type Env = Readonly<Record<string, string>>;

/** OpenCode's modes are its agents, and none of its own asks first. */
export const ASKING_AGENT = 'ask-first';

/** Its Plan refuses edits, and would run any command. */
const COMMANDS = ['bash', 'tandem_*'];
const ASKS = ['edit', 'webfetch', 'task', ...COMMANDS];
const FILES = ['opencode.json', 'opencode.jsonc'];

/** One action for everything, or one for each pattern. */
const Rules = z.union([
  z.string().transform((action) => ({ '*': action })),
  z.record(z.string(), z.string()),
]);
const Config = z.object({
  permission: z.preprocess(
    (all) => (typeof all === 'string' ? { '*': all } : all),
    z.record(z.string(), Rules),
  ),
});

/** The texts of the person's configs, in the order in which each overrides those before it. */
function configsFor(env: Env, cwd: string): string[] {
  const folders = [cwd];
  while (dirname(folders[0] ?? '') !== folders[0]) folders.unshift(dirname(folders[0] ?? ''));
  const within = (folder: string): string[] => FILES.map((name) => join(folder, name));
  const files = [
    ...within(join(env.XDG_CONFIG_HOME || join(env.HOME ?? env.USERPROFILE ?? '', '.config'), 'opencode')),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...folders.flatMap(within),
    ...folders.flatMap((folder) => within(join(folder, '.opencode'))),
  ];
  return [...files.map(headOf), env.OPENCODE_CONFIG_CONTENT ?? ''];
}

/** An agent's rules override the person's, so what they deny is said again, and all else is asked. */
export function askingAgents(env: Env, cwd: string): object {
  const all = configsFor(env, cwd).flatMap((text) => Config.safeParse(parse(text.trimStart())).data ?? []);
  const rulesOf = (tool: string): Record<string, string> => {
    const own = all.flatMap(({ permission }) => [permission[tool] ?? permission['*'] ?? {}]);
    const merged: Record<string, string> = Object.assign({ '*': 'ask' }, ...own);
    return mapValues(merged, (action) => (action === 'deny' ? action : 'ask'));
  };
  // Only some tools take patterns.
  const permissionFor = (tools: readonly string[]): object =>
    Object.fromEntries(
      tools.map((tool) => [tool, /bash|edit|task/.test(tool) ? rulesOf(tool) : rulesOf(tool)['*']]),
    );
  return {
    agent: {
      [ASKING_AGENT]: {
        mode: 'primary',
        description: 'Asks before edits, commands and fetches',
        permission: permissionFor(ASKS),
      },
      plan: { permission: permissionFor(COMMANDS) },
    },
  };
}

/** The person may have set the variable too. */
export function withConfig(env: Env, config: object): Record<string, string> {
  const own = Arguments.parse(parse(env.OPENCODE_CONFIG_CONTENT ?? ''));
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(toMerged(own, config)) };
}
