// An attachment as the page shows it.
import { displayName } from '@shared/attachment-names';
import { type Attachment, type AttachmentForm, type AttachmentRef, UNSTORED_ID } from '@shared/attachments';

export interface Tile {
  /** Identifies the tile, whose number changes as others are removed. */
  key: number;
  name: string;
  state: 'uploading' | 'failed' | 'ready' | 'gone';
  /** Set once the file is stored. */
  id?: string;
  /** Set once the services have described the file. */
  attachment?: Attachment;
  bytes?: number;
  /** How many of its bytes are stored. Absent while it waits for its turn. */
  stored?: number;
  failure?: string;
  /** Its upload failed before the page was reloaded. It cannot be retried, since only that page knew where the file is. */
  abandoned?: true;
}

/** What tiles need from the page that shows them, so that the workspace and a phone can share them. */
export interface TileActions {
  /** Rejects with a `RequestError` when it is no longer stored. */
  read(id: string, form: AttachmentForm, signal: AbortSignal): Promise<Response>;
  /** Gives nothing if it fails, and then tells the person why. */
  describe(refs: AttachmentRef[]): Promise<Attachment[] | undefined>;
  preview(tiles: readonly Tile[], index: number): void;
}

export function storedTile(key: number, { id, name }: AttachmentRef): Tile {
  return { key, id, name: displayName(name), state: 'ready' };
}

/** The tile for an attachment of a saved draft. */
export function restoredTile(key: number, ref: AttachmentRef): Tile {
  if (ref.id !== UNSTORED_ID) return storedTile(key, ref);
  const failure = 'Not stored. Attach it again.';
  return { key, name: displayName(ref.name), state: 'failed', failure, abandoned: true };
}

export function describedTile(key: number, attachment: Attachment): Tile {
  const { id, name, bytes, gone } = attachment;
  return gone ? { key, id, name, state: 'gone' } : { key, id, name, bytes, attachment, state: 'ready' };
}

export function refsOf(tiles: readonly Tile[]): AttachmentRef[] {
  return tiles.map(({ id = UNSTORED_ID, name }) => ({ id, name }));
}
