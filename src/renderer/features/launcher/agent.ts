// Which agent the launcher starts, and how, given what was chosen and what each provider supports.
import type { ProviderSummary } from '@shared/api/agents';
import type { Choices } from './memory';

export interface Agent {
  provider: ProviderSummary | undefined;
  conversation: boolean;
}

export function chosenAgent(providers: ProviderSummary[], choices: Choices): Agent {
  const provider =
    providers.find(({ id }) => id === choices.provider) ??
    providers.find(({ found }) => found) ??
    providers[0];
  const conversation = provider !== undefined && (choices.conversation || !provider.text_interface);
  return { provider, conversation };
}

export function aboutView({ provider, conversation }: Agent): string | undefined {
  if (!provider) return undefined;
  if (!provider.text_interface) return `${provider.name} runs only as a conversation.`;
  return conversation
    ? 'Tandem shows its messages, edits and questions.'
    : `${provider.name} runs in a terminal, as it does anywhere else.`;
}
