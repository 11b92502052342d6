// A tool call as an entry of a transcript, within limits that no provider can exceed.
import { KIB } from '@shared/limits';
import type { Entry, ToolCall } from '@shared/transcript';

/** `title` is one line. */
export type CardChanges = Partial<ToolCall> & { title?: string };

/** Any one field of a tool call: as much as `run` gives of a command's output. */
const FIELD_CHARS = 64 * KIB;
const TITLE_CHARS = 500;
/** Files in one edit, or steps in one plan. */
const MAX_ITEMS = 100;

export function clip(text: string): string {
  if (text.length <= FIELD_CHARS) return text;
  return `${text.slice(0, FIELD_CHARS / 4)}\n[…]\n${text.slice((-3 * FIELD_CHARS) / 4)}`.toWellFormed();
}

function bounded({ command, input, output, diffs, plan, ...rest }: ToolCall): ToolCall {
  return {
    ...rest,
    command: command && clip(command),
    input: input && clip(input),
    output: output && clip(output),
    diffs: diffs?.slice(0, MAX_ITEMS).map(({ path, unified }) => ({ path, unified: clip(unified) })),
    plan: plan?.slice(0, MAX_ITEMS),
  };
}

/** A tool call's entry, after these changes. */
export function cardEntry(
  known: Pick<Entry, 'text' | 'tool'> | undefined,
  { title, ...changes }: CardChanges,
): { kind: 'tool'; text: string; tool: ToolCall } {
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const tool = bounded({ name: '', kind: 'other', status: 'running', ...known?.tool, ...given });
  const text = (title ?? known?.text ?? tool.name)
    .slice(0, TITLE_CHARS)
    .replaceAll(/\s+/g, ' ')
    .toWellFormed();
  return { kind: 'tool', text, tool };
}
