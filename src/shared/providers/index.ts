// The list of providers: the agent CLIs that Tandem can start and connect. Each id is also its program's name.
import { z } from 'zod';
import { RequestError } from '../errors';
import { lookUp } from '../look-up';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import type { ProviderFacts } from './facts';
import { gemini } from './gemini';
import { opencode } from './opencode';

export const PROVIDERS = { claude, codex, gemini, copilot, opencode };

export type KnownProvider = keyof typeof PROVIDERS;
// Marked as pure, so that the phone page can name a provider without loading zod.
export const KnownProvider = /* @__PURE__ */ z.enum(
  /* @__PURE__ */ Object.keys(PROVIDERS) as KnownProvider[],
);
export const ALL_PROVIDERS: readonly ProviderFacts[] = Object.values(PROVIDERS);
/** For a conversation that was opened with none, and for examples. */
export const DEFAULT_PROVIDER: KnownProvider = 'claude';

export function knownProvider(id: string): KnownProvider {
  const { data } = KnownProvider.safeParse(id);
  if (data) return data;
  const known = KnownProvider.options.join(', ');
  throw new RequestError(400, `provider: ${JSON.stringify(id)} is not one of ${known}.`);
}

/** What to call a provider. One that Tandem does not know goes by its id. */
export function providerName(id: string): string {
  return lookUp(PROVIDERS, id)?.name ?? id;
}
