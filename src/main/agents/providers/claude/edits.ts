// The diff of a call that changes a file: as its input suggests, as it would apply, and as it was applied.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { MIB } from '@shared/limits';
import { formatHunks, unifiedDiff } from '../../cards/unified-diff';
import { Fields, textIn, type ToolUse } from './protocol';

/** The file is read in one step, during which no shell moves. */
const PREVIEW_BYTES = 2 * MIB;

const Hunks = z.array(
  z.object({
    oldStart: z.int(),
    oldLines: z.int(),
    newStart: z.int(),
    newLines: z.int(),
    lines: z.array(z.string()),
  }),
);

export const pathOf = (input: Fields): string => textIn(input.file_path) || textIn(input.notebook_path);

const editsOf = (input: Fields): Fields[] => z.array(Fields).catch([input]).parse(input.edits);
const asLines = (value: unknown): string => textIn(value).replace(/(?<=[^\n])$/, '\n');

/** The diff of what the call quotes, so its line numbers count from the start of that text. */
export function quotedDiff({ name, input }: ToolUse): string {
  if (name === 'Write') return unifiedDiff('', textIn(input.content));
  if (name === 'NotebookEdit') return unifiedDiff('', asLines(input.new_source));
  return editsOf(input)
    .map((edit) => unifiedDiff(asLines(edit.old_string), asLines(edit.new_string)))
    .join('\n');
}

/** Empty for a new file, and nothing for one that cannot be shown. */
function contentOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return '';
    return stats.isFile() && stats.size <= PREVIEW_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    // The person is told that there is no comparison, and the CLI reports the cause if it meets it too.
    return undefined;
  }
}

/** The diff against the file as it is now, if that can be worked out. */
export function previewDiff({ name, input }: ToolUse, cwd: string): string | undefined {
  const before = name === 'NotebookEdit' ? undefined : contentOf(resolve(cwd, pathOf(input)));
  if (before === undefined) return undefined;
  if (name === 'Write') return unifiedDiff(before, textIn(input.content));
  let after = before;
  for (const edit of editsOf(input)) {
    const old = textIn(edit.old_string);
    const fresh = (): string => textIn(edit.new_string);
    if (!after.includes(old)) return undefined;
    after = edit.replace_all && old !== '' ? after.replaceAll(old, fresh) : after.replace(old, fresh);
  }
  return unifiedDiff(before, after);
}

/** A new file has no hunks in its result. */
export function appliedDiff({ structuredPatch }: Fields): string | undefined {
  return formatHunks(Hunks.catch([]).parse(structuredPatch)) || undefined;
}
