// A text version as it is gathered, held to its limit.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Decoded } from '@shared/decoded';
import { counted } from '@shared/wording';

export const MIB = 1024 * 1024;
/** More than a model's context holds. */
export const TEXT_BYTES = 2 * MIB;

const FILE = 'text.txt';
const CUT_LINE = '\n\n[Cut here: a text version holds at most 2 MiB. The rest is in the original.]\n';
const CUT_NOTE = 'text version cut at 2 MiB';

export type Omission = 'picture' | 'chart' | 'drawing' | 'embedded object' | 'form field' | 'symbol';

export class Output {
  readonly #omitted = new Map<Omission, number>();
  readonly #parts: string[] = [];
  #bytes = 0;
  #hasContent = false;

  /** Nothing more will be kept, so a reader may stop. */
  get full(): boolean {
    return this.#bytes > TEXT_BYTES;
  }

  /** It holds something besides headings and white space. */
  get hasContent(): boolean {
    return this.#hasContent;
  }

  write(text: string): void {
    this.#hasContent ||= /\S/.test(text);
    this.#keep(text);
  }

  /** Counts something that text cannot hold, for the note, and gives the marker that stands in its place. */
  leaveOut(kind: Omission, description?: string): string {
    this.#omitted.set(kind, (this.#omitted.get(kind) ?? 0) + 1);
    const words = description?.replaceAll(/\s+/g, ' ').trim();
    return words ? `[${kind}: ${words}]` : `[${kind}]`;
  }

  /** Marks the start of a page, sheet or other part. */
  heading(title: string): void {
    this.#keep(`${this.#bytes > 0 ? '\n' : ''}--- ${title} ---\n`);
  }

  async save(folder: string, note?: string): Promise<Pick<Decoded, 'text' | 'note'>> {
    let bytes = Buffer.from(this.#parts.join(''));
    if (this.full) {
      const room = bytes.subarray(0, TEXT_BYTES - CUT_LINE.length);
      // In streaming mode, a decoder holds back a character that is incomplete.
      bytes = Buffer.from(new TextDecoder().decode(room, { stream: true }) + CUT_LINE);
    }
    await writeFile(join(folder, FILE), bytes, { mode: 0o600 });
    const omitted = new Intl.ListFormat('en-GB').format(
      [...this.#omitted].map(([kind, count]) => counted(count, kind)),
    );
    const notes = [note, omitted && `${omitted} left out of its text version`, this.full && CUT_NOTE]
      .filter(Boolean)
      .join('; ');
    return notes ? { text: FILE, note: notes } : { text: FILE };
  }

  #keep(text: string): void {
    if (this.full) return;
    const kept = text.slice(0, TEXT_BYTES + 1);
    this.#parts.push(kept);
    this.#bytes += Buffer.byteLength(kept);
  }
}
