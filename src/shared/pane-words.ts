// What lists and headers say of a pane.
import { providerName } from './providers';
import type { PaneState } from './state';

/** An agent's title in two parts. One that was made from its task ends in its provider's name, and perhaps a number. */
export function namesOf({
  title,
  provider,
  typedAgent,
}: Pick<PaneState, 'title' | 'provider' | 'typedAgent'>): {
  task: string;
  by?: string;
} {
  const agent = typedAgent?.id ?? provider;
  const by = agent && providerName(agent);
  if (!by || title.startsWith(by)) return { task: title };
  const at = title.lastIndexOf(` · ${by}`);
  const number = title.slice(at + ` · ${by}`.length);
  return { task: at > 0 && /^( \d+)?$/.test(number) ? title.slice(0, at) + number : title, by };
}

/** The line under a pane's title in a list: its question, its trouble, or its agent's last words. */
export function saidBy(
  pane: Pick<PaneState, 'status' | 'interrupted' | 'statusMessage' | 'words'>,
): string | null {
  if (pane.interrupted) return 'Interrupted';
  if (pane.status === 'needs_input') return pane.statusMessage ?? 'Needs you';
  return pane.statusMessage ?? (pane.status === 'working' ? null : pane.words);
}
