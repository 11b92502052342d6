// What Tandem adds to OpenCode's config for one run, through the variable that overrides its files.
import { toMerged } from 'es-toolkit';
import { parse } from 'jsonc-parser';
import { Arguments } from '../lenient';

/** OpenCode's modes are its agents, and none of its own asks first. */
export const ASKING_AGENT = 'ask-first';

const ASKS = ['edit', 'bash', 'webfetch', 'task', 'tandem_*'];

export const WITH_ASKING_AGENT = {
  agent: {
    [ASKING_AGENT]: {
      mode: 'primary',
      description: 'Asks before edits, commands and fetches',
      permission: Object.fromEntries(ASKS.map((tool) => [tool, 'ask'])),
    },
  },
};

/** The person may have set the variable too. */
export function withConfig(env: Readonly<Record<string, string>>, config: object): Record<string, string> {
  const own = Arguments.parse(parse(env.OPENCODE_CONFIG_CONTENT ?? ''));
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(toMerged(own, config)) };
}
