// Tells text from binary, and gives text in another encoding than UTF-8 a version in it.
import type { Decoded } from '@shared/decoded';
import { bytesToText, UTF8 } from '@system/text';
import { Output, TEXT_BYTES } from './output.ts';
import type { Source } from './source.ts';

/** Enough UTF-32 to overfill a text version. Nothing further on is looked at. */
const SAMPLE_BYTES = 4 * TEXT_BYTES + 1024;

export async function decodeText(source: Source, folder: string): Promise<Decoded> {
  const sample = await source.read(0, SAMPLE_BYTES);
  const file = bytesToText(sample, { cut: source.size > sample.length });
  if (!file) return { kind: 'file' };
  const { text, encoding, guessed } = file;
  const flawed = text.includes('\ufffd') && !sample.includes('\ufffd');
  if (encoding === UTF8 && !flawed) return { kind: 'text' };
  const notes = [
    guessed && `encoding guessed as ${encoding}`,
    flawed && `some bytes are not valid ${encoding}`,
  ];
  const output = new Output();
  output.write(text);
  return { kind: 'text', ...(await output.save(folder, notes.filter(Boolean).join('; '))) };
}
