// Office wraps a password-protected file in the container of its old binary formats.
import type { Source } from './source.ts';

export const COMPOUND_MAGIC = Buffer.from('d0cf11e0a1b11ae1', 'hex');

const PACKAGE_NAME = Buffer.from('EncryptedPackage\0', 'utf16le');
/** A protected file lists about a dozen streams, and a sector of the directory holds at least four. */
const DIRECTORY_SECTORS = 16;
/** The header itself lists this many sectors of the allocation table. */
const HEADER_SLOTS = 109;
const END = 0xfffffffe;

export async function isProtectedOffice(source: Source): Promise<boolean> {
  const header = await source.read(0, 512);
  if (header.length < 512) return false;
  const size = header.readUInt16LE(30) === 12 ? 4096 : 512;
  const slots = size / 4;
  const slot = async (sector: number, index: number): Promise<number> => {
    const bytes = await source.read((sector + 1) * size + index * 4, 4);
    return bytes.length === 4 ? bytes.readUInt32LE() : END;
  };
  const tableSector = async (index: number): Promise<number> => {
    if (index < HEADER_SLOTS) return header.readUInt32LE(76 + index * 4);
    let [list, rest] = [header.readUInt32LE(68), index - HEADER_SLOTS];
    for (; rest >= slots - 1; rest -= slots - 1) list = await slot(list, slots - 1);
    return slot(list, rest);
  };

  let sector = header.readUInt32LE(48);
  for (let i = 0; i < DIRECTORY_SECTORS && sector * size < source.size; i++) {
    if ((await source.read((sector + 1) * size, size)).includes(PACKAGE_NAME)) return true;
    sector = await slot(await tableSector(Math.floor(sector / slots)), sector % slots);
  }
  return false;
}
