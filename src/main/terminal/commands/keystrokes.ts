// What can be told about the line being edited from the keys alone. It is a guess, which the line editor overrules
// where it can be asked. Only counts are kept, never the keys.
import type { Actor } from '@shared/actor';

const PASTE = /\x1b\[200~[^]*?(?:\x1b\[201~|$)/g;

/** An Enter inside a bracketed paste is only text. */
export function submits(text: string): boolean {
  return /[\r\n]/.test(text.replaceAll(PASTE, ''));
}

export class Keystrokes {
  /** Who has typed since the line was last known to be empty. */
  typedBy = { person: false, agent: false };
  /** Since then a command was sent keys, or the terminal's answer to a query. What it did not read is on the line. */
  strays = false;
  /** Characters since the last Enter, Ctrl+C or Ctrl+U, less those rubbed out. */
  pending = 0;
  /** Counts writes, so that an answer about the line can be matched to the keys before it. */
  serial = 0;

  /** `spent` says that a running program will have taken the keys, so that they are not waiting for the prompt. */
  note(text: string, by: Actor, spent: boolean): void {
    this.serial++;
    this.typedBy[by === 'agent' ? 'agent' : 'person'] = true;
    const cleared = Math.max(...['\r', '\n', '\x03', '\x15'].map((key) => text.lastIndexOf(key)));
    if (cleared >= 0) this.pending = 0;
    if (spent && cleared < text.length - 1) this.strays = true;
    for (const key of spent ? '' : text.slice(cleared + 1))
      this.pending = key === '\x7f' ? Math.max(0, this.pending - 1) : this.pending + 1;
  }

  noteEmpty(): void {
    this.typedBy = { person: false, agent: false };
    this.strays = false;
  }
}
