// The agents that one task is given to.
import { range } from 'es-toolkit';
import type { ProviderSummary } from '@shared/api/agents';

export interface Attempts {
  /** For each agent. */
  times: number;
  /** The agents that get it besides the chosen one. */
  also: readonly string[];
  /** By an attempt's name, where it is not to have its agent's model. */
  models: Readonly<Record<string, string>>;
}

export interface Attempt {
  provider: ProviderSummary;
  name: string;
}

export const ONE_ATTEMPT: Attempts = { times: 1, also: [], models: {} };

export function attemptsOf(
  chosen: ProviderSummary,
  providers: readonly ProviderSummary[],
  { times, also }: Attempts,
): Attempt[] {
  const others = providers.filter(({ id, found }) => found && id !== chosen.id && also.includes(id));
  return [chosen, ...others].flatMap((provider) =>
    range(1, times + 1).map((time) => ({
      provider,
      name: times > 1 ? `${provider.name} ${time}` : provider.name,
    })),
  );
}
