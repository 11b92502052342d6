// The agents that can hold a conversation: the providers, and the ACP agents in the settings.
import { RequestError } from '@shared/errors';
import { KnownProvider, PROVIDERS, providerName } from '@shared/providers';
import type { Settings } from '@shared/settings/schema';
import { INTEGRATIONS } from '.';
import { acpAdapter } from './acp/adapter';
import type { Adapter } from './adapter';

export interface Listing {
  id: string;
  name: string;
  /** Its program, and any arguments that come before the adapter's own. */
  command: readonly string[];
  adapter: Adapter;
  /** The command that installs it. */
  install?: string;
}

const ANY_ACP_AGENT = acpAdapter(Object.values(INTEGRATIONS).flatMap(({ dialect }) => dialect ?? []));

/** An agent in the settings replaces the provider with the same id. */
export function catalog({ 'agents.acp': configured }: Settings): Listing[] {
  const providers = KnownProvider.options.flatMap((id) => {
    const { adapter } = INTEGRATIONS[id];
    const { name, install } = PROVIDERS[id];
    return Object.hasOwn(configured, id) ? [] : { id, name, install, command: [id], adapter };
  });
  const others = Object.entries(configured).map(([id, command]) => ({
    id,
    name: providerName(id),
    command,
    adapter: ANY_ACP_AGENT,
  }));
  return [...providers, ...others];
}

export function listingOf(settings: Settings, id: string): Listing {
  const listings = catalog(settings);
  const listing = listings.find((each) => each.id === id);
  if (listing) return listing;
  const known = listings.map((each) => each.id).join(', ');
  throw new RequestError(
    400,
    `provider: ${JSON.stringify(id)} holds no conversation; choose from ${known}, or add it to the agents.acp setting.`,
  );
}
