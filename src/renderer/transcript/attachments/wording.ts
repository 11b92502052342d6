// What is said about attachments.
import { MESSAGE_FILES } from '@shared/attachments';
import type { FoundFiles, Room } from '@shared/bridge';
import { KIB } from '@shared/limits';
import { counted } from '@shared/wording';
import type { Tile } from './tile';

/** A notice is a line or two. */
const NAMES_LISTED = 3;
const SKIPPED = {
  tooling: 'Skipped as version control or dependencies',
  link: 'Skipped as links to elsewhere',
  unreadable: 'Skipped as unreadable',
};

export function sizeText(bytes: number): string {
  if (bytes < KIB) return counted(bytes, 'byte');
  let size = bytes / KIB;
  const units = ['KiB', 'MiB', 'GiB'];
  for (; Math.round(size) >= KIB && units.length > 1; units.shift()) size /= KIB;
  return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${units[0]}`;
}

export function listed(names: readonly string[]): string {
  const more = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function skippedText(skipped: FoundFiles['skipped']): string[] {
  return Object.entries(SKIPPED).flatMap(([reason, words]) => {
    const names = skipped.filter((each) => each.reason === reason).map(({ name }) => name);
    return names.length > 0 ? `${words}: ${listed(names)}.` : [];
  });
}

/** `room` is what there was before the refused files. */
export function refusalText(over: keyof Room, room: Room): string {
  const limit = over === 'files' ? `${MESSAGE_FILES} files` : '1 GiB';
  const left = over === 'files' ? room.files : sizeText(Math.max(room.bytes, 0));
  const rest = room.files < MESSAGE_FILES ? `, and this one has room for ${left} more` : '';
  return `Nothing was added: a message can carry at most ${limit}${rest}.`;
}

/** The line under a tile's name. */
export function summary({ state, attachment, bytes, stored, failure }: Tile): string {
  if (state === 'failed') return failure ?? '';
  if (state === 'gone') return 'No longer stored';
  if (bytes === undefined) return '';
  const size = sizeText(bytes);
  if (state === 'uploading') {
    if (stored === undefined) return `Waiting · ${size}`;
    return stored < bytes ? `${Math.floor((100 * stored) / bytes)}% of ${size}` : `Preparing · ${size}`;
  }
  const { page_count: pages, width, height } = attachment ?? {};
  if (pages !== undefined) return `${counted(pages, 'page')} · ${size}`;
  return width && height ? `${width} × ${height} · ${size}` : size;
}
