// Quoting a terminal's selection in a message to an agent.
import type { PaneState } from '@shared/state';
import type { Workbench } from '../workbench';

/** A Markdown code block, with a fence that nothing in the text can close, and a line to go on typing in. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  const lines = text.split('\n').map((line) => line.trimEnd());
  return `${fence}\n${lines.join('\n').replace(/^\n+/, '').trimEnd()}\n${fence}\n`;
}

export async function quoteSelection(
  workbench: Workbench,
  text: string,
  from: PaneState | undefined,
): Promise<unknown> {
  if (text.trim() === '') return workbench.set({ error: 'Select some text in a terminal first.' });
  for (const feature of workbench.features) {
    const taken = feature.takeQuote?.(workbench, fenced(text), from);
    if (taken) return taken;
  }
  return undefined;
}
