/** Names the character sets that xterm keeps only as tables, and selects them again. */
import { createTerminal } from '@system/screen/headless';
import { parseNow, readState } from '@system/screen/internals';
import type { Charset, Cursor } from '@system/screen/state';

const ASCII = 'B';
/** What designates a set as G0 to G3, and what shifts to each. */
const DESIGNATORS = ['\x1b(', '\x1b)', '\x1b*', '\x1b+'];
const SHIFTS = ['\x0f', '\x0e', '\x1bn', '\x1bo'];

const NAMES = learnNames('0A4CRQKYEZH=');

/** Every terminal shares the same tables, so designating each name once tells which is which. */
function learnNames(names: string): Map<Charset, string> {
  const terminal = createTerminal({ rows: 1, cols: 2 }, 0);
  const learned = new Map<Charset, string>();
  for (const name of names) {
    parseNow(terminal, `\x1b(${name}`);
    learned.set(readState(terminal).cursor.charsets[0], name);
  }
  terminal.dispose();
  return learned;
}

/** For a terminal that is on plain ASCII. */
export function selectCharsets({ charsets, shift }: Cursor): string {
  const designations = Array.from(charsets, (set, slot) => `${DESIGNATORS[slot]}${NAMES.get(set) ?? ASCII}`);
  return designations.join('') + (shift ? SHIFTS[shift] : '');
}

/** Undoes `selectCharsets`. */
export function leaveCharsets({ charsets, shift }: Cursor): string {
  const designations = Array.from(charsets, (set, slot) => (set ? `${DESIGNATORS[slot]}${ASCII}` : ''));
  return designations.join('') + (shift ? SHIFTS[0] : '');
}

/** What to print, under the cursor's character set, for `text` to appear. */
export function spell({ charsets, shift }: Cursor, text: string): string {
  const table = Object.entries(charsets[shift] ?? {});
  return Array.from(text, (char) => table.find(([, shown]) => shown?.[0] === char)?.[0] ?? char).join('');
}
