// The providers that can hold a conversation: Claude Code, Gemini CLI, and the ACP agents in the settings.
import { RequestError } from '@shared/errors';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import type { Settings } from '@shared/settings/schema';
import { acpAdapter, geminiAdapter } from '../providers/acp/adapter';
import { claudeAdapter } from '../providers/claude/adapter';
import type { Adapter } from './provider';

export interface Listing {
  id: string;
  name: string;
  /** Its program, and any arguments that come before the adapter's own. */
  command: readonly string[];
  adapter: Adapter;
  /** The command that installs it. */
  install?: string;
}

const PRESETS = { claude: claudeAdapter, gemini: geminiAdapter } satisfies Partial<
  Record<KnownProvider, Adapter>
>;

/** One in the settings replaces a preset of the same name, or gives Codex a conversation. */
export function catalog(settings: Settings): Listing[] {
  const own = Object.entries(settings['agents.acp']).map(([id, command]) => ({
    id,
    name: Object.hasOwn(PROVIDERS, id) ? PROVIDERS[id as KnownProvider].name : id,
    command,
    adapter: acpAdapter,
  }));
  const presets = Object.entries(PRESETS)
    .filter(([id]) => !own.some((listing) => listing.id === id))
    .map(([id, adapter]) => ({ id, ...PROVIDERS[id as KnownProvider], command: [id], adapter }));
  return [...presets, ...own];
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
