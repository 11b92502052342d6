// Copying a stored command, which may not be whole.
import { type HistoryEntry, MASK } from '@shared/api/history';
import { writeClipboard } from '../../workbench/terminal/clipboard';
import type { Workbench } from '../../workbench/workbench';

export function copyLabel({ masked, truncated }: HistoryEntry): string {
  if (masked) return 'Copy without its secret';
  return truncated ? 'Copy its start' : 'Copy command';
}

/** Gives a warning if what was copied is not the command that ran. */
export function copyEntry(workbench: Workbench, entry: HistoryEntry): string | undefined {
  writeClipboard(workbench, entry.command);
  const secret = `Put it in the place of ${MASK} before you run this.`;
  if (entry.truncated)
    return `Copied only its start${entry.masked ? ', without its secret' : ''}: it was too long to store whole.`;
  return entry.masked ? `Copied without its secret. ${secret}` : undefined;
}
