// The agent CLIs that Tandem knows how to start and connect. Each id is also its program's name.
import { z } from 'zod';
import { RequestError } from './errors';

export const KnownProvider = z.enum(['claude', 'codex', 'gemini']);
export type KnownProvider = z.infer<typeof KnownProvider>;

export const PROVIDERS: Record<KnownProvider, { name: string; install: string }> = {
  claude: { name: 'Claude Code', install: 'npm install -g @anthropic-ai/claude-code' },
  codex: { name: 'Codex', install: 'npm install -g @openai/codex' },
  gemini: { name: 'Gemini CLI', install: 'npm install -g @google/gemini-cli' },
};

export function knownProvider(id: string): KnownProvider {
  const { data } = KnownProvider.safeParse(id);
  if (data) return data;
  const known = KnownProvider.options.join(', ');
  throw new RequestError(400, `provider: ${JSON.stringify(id)} is not one of ${known}.`);
}

/** What to call a provider. One that Tandem does not know goes by its id. */
export function providerName(id: string): string {
  const { data } = KnownProvider.safeParse(id);
  return data ? PROVIDERS[data].name : id;
}
