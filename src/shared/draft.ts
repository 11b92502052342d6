// A conversation's unsent message. Several pages may change it at once, so each change is merged, and none overwrites.
import type { AttachmentRef } from './attachments';

export interface DraftContent {
  text: string;
  attachments: AttachmentRef[];
}

/** Each as a paragraph of its own. Blank ones are left out. */
export function paragraphs(...parts: string[]): string {
  const filled = parts.filter((part) => part.trim() !== '');
  return filled.map((part, index) => (index < filled.length - 1 ? part.trimEnd() : part)).join('\n\n');
}

export const hasFile = (files: readonly AttachmentRef[], file: AttachmentRef): boolean =>
  files.some(({ id, name }) => id === file.id && name === file.name);

function mergedText(base: string, mine: string, theirs: string): string {
  if (theirs === base || theirs === mine) return mine;
  if (mine === base) return theirs;
  const [iAdded, theyAdded] = [mine, theirs].map((text) =>
    text.startsWith(base) ? text.slice(base.length) : undefined,
  );
  // A save whose reply was lost comes back as the other side's change.
  if (iAdded !== undefined && theyAdded !== undefined && mine.startsWith(theirs)) return mine;
  if (iAdded !== undefined) return paragraphs(theirs, iAdded);
  if (theyAdded !== undefined) return paragraphs(mine, theyAdded);
  return mine.includes(theirs) ? mine : paragraphs(theirs, mine);
}

/**
 * Joins two drafts that were both made from `base`. What either side wrote is kept, and what one side only left alone
 * does not come back after the other has sent or deleted it.
 */
export function mergedDraft(base: DraftContent, mine: DraftContent, theirs: DraftContent): DraftContent {
  const isNewIn = (side: DraftContent, file: AttachmentRef): boolean => !hasFile(side.attachments, file);
  return {
    text: mergedText(base.text, mine.text, theirs.text),
    attachments: [
      ...mine.attachments.filter((file) => isNewIn(base, file) || hasFile(theirs.attachments, file)),
      ...theirs.attachments.filter((file) => isNewIn(base, file) && isNewIn(mine, file)),
    ],
  };
}
