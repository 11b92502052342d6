import { providerName } from '@shared/providers';

/** Fits the sidebar, with the agent's name. */
const TITLE_PROMPT_CHARS = 40;

/** The start of its task, which tells five agents apart, then its name; numbered if another pane has that title. */
export function agentTitle(provider: string, prompt: string, taken: readonly string[]): string {
  const words = prompt.replaceAll(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  const cut = words.slice(0, TITLE_PROMPT_CHARS).replace(/ \S*$|\p{Cs}$/u, '');
  const task = words.length > TITLE_PROMPT_CHARS ? `${cut}…` : words;
  const base = [task, providerName(provider)].filter(Boolean).join(' · ');
  let title = base;
  for (let count = 2; taken.includes(title); count++) title = `${base} ${count}`;
  return title;
}
