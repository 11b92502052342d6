// A conversation's cards repeat what its agent ran in the shared shell and what that printed, so Erase blanks them too.
import { setImmediate } from 'node:timers/promises';
import type { Entry } from '@shared/transcript';
import type { Transcript } from './transcript';

const ERASED = 'Erased with the shared shell’s output';
/** A card has up to 192 KiB of text, and this many are rewritten in one step. */
const BATCH_CARDS = 20;

function blank(entry: Entry): Entry {
  if (!entry.tool?.shared) return entry;
  const { name, kind, status, shared, exit_code, duration_ms } = entry.tool;
  return { ...entry, text: ERASED, tool: { name, kind, status, shared, exit_code, duration_ms } };
}

const isBlank = (entry: Entry): boolean => JSON.stringify(entry) === JSON.stringify(blank(entry));

/** Each time that the disk refuses, `refused` is awaited before the next try. */
export async function eraseCards(transcript: Transcript, refused: () => Promise<void>): Promise<void> {
  const upTo = transcript.last()?.id ?? 0;
  transcript.censor = (entry) => (entry.id <= upTo ? blank(entry) : entry);
  for (let before = upTo + 1; ; await setImmediate()) {
    const { entries, more } = transcript.page({ before, kind: 'tool', limit: BATCH_CARDS });
    for (const entry of entries) if (!isBlank(entry)) transcript.replace(entry);
    while (!transcript.flush()) await refused();
    if (!more) return;
    before = entries[0]?.id ?? 0;
  }
}
