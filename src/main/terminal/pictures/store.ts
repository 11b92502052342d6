// The pictures that shells have shown. They are kept in memory alone, within one budget for all.
import { randomBytes } from 'node:crypto';
import type { Output } from '@shared/api';
import { KIB } from '@shared/limits';
import { PICTURES_KEPT_BYTES } from '@shared/pictures';

export interface Picture extends Omit<Output<'shells.picture'>, 'data64'> {
  /** Packing pixels takes another thread a moment. */
  data: Buffer | Promise<Buffer>;
}

/** What one costs besides its bytes, so that their number is bounded too. */
const OVERHEAD_BYTES = 4 * KIB;

/** Oldest first. */
const kept = new Map<string, { owner: object; picture: Picture; bytes: number }>();
let total = 0;

function dropPicture(id: string): void {
  total -= kept.get(id)?.bytes ?? 0;
  kept.delete(id);
}

/** `bytes` is its size until its data is ready. Gives its id, which no later run will use. */
export function keepPicture(owner: object, picture: Picture, bytes: number): string {
  const id = randomBytes(6).toString('hex');
  const entry = { owner, picture, bytes: bytes + OVERHEAD_BYTES };
  kept.set(id, entry);
  total += entry.bytes;
  for (const oldest of kept.keys()) if (total > PICTURES_KEPT_BYTES && oldest !== id) dropPicture(oldest);
  void Promise.resolve(picture.data).then(({ length }) => {
    if (kept.has(id)) total += length + OVERHEAD_BYTES - entry.bytes;
    entry.bytes = length + OVERHEAD_BYTES;
  });
  return id;
}

export function findPicture(owner: object, id: string): Picture | undefined {
  const entry = kept.get(id);
  return entry?.owner === owner ? entry.picture : undefined;
}

export function dropPictures(owner: object): void {
  for (const [id, entry] of kept) if (entry.owner === owner) dropPicture(id);
}
