// Applies what the channel says has changed in a transcript.
import type { Entry, EntryChange } from './transcript';

export function withChanges(before: readonly Entry[], changes: readonly EntryChange[]): Entry[] {
  const entries = [...before];
  for (const change of changes) {
    const id = 'entry' in change ? change.entry.id : change.id;
    const index = id - (entries[0]?.id ?? id);
    const known = entries[index];
    if ('entry' in change) {
      if (index >= 0) entries[Math.min(index, entries.length)] = change.entry;
    } else if (known) entries[index] = { ...known, text: known.text + change.append };
  }
  return entries;
}
