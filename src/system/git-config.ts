// The config that git takes from GIT_CONFIG_COUNT and its numbered variables.

type Variables = Record<string, string>;

export interface GitConfigEntry {
  key: string;
  value: string;
}

const CONFIG_VARIABLE = /^GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+)$/;

/** It stops at an entry that is missing, where git would refuse to run at all. */
export function gitConfigOf(env: Variables): GitConfigEntry[] {
  const entries: GitConfigEntry[] = [];
  for (let index = 0; index < Number(env.GIT_CONFIG_COUNT); index++) {
    const key = env[`GIT_CONFIG_KEY_${index}`];
    if (key === undefined) break;
    entries.push({ key, value: env[`GIT_CONFIG_VALUE_${index}`] ?? '' });
  }
  return entries;
}

/** A copy of `env` with exactly these entries. */
export function withGitConfig(env: Variables, entries: readonly GitConfigEntry[]): Variables {
  const result = Object.fromEntries(Object.entries(env).filter(([name]) => !CONFIG_VARIABLE.test(name)));
  for (const [index, { key, value }] of entries.entries()) {
    result[`GIT_CONFIG_KEY_${index}`] = key;
    result[`GIT_CONFIG_VALUE_${index}`] = value;
    result.GIT_CONFIG_COUNT = String(index + 1);
  }
  return result;
}
