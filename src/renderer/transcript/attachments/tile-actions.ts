// What tiles need from the page that shows them, so that the workspace and a phone can share them.
import type { Attachment, AttachmentForm, AttachmentRef } from '@shared/attachments';
import type { Tile } from './tile';

export interface TileActions {
  /** Rejects with a `RequestError` when it is no longer stored. */
  read(id: string, form: AttachmentForm, signal: AbortSignal): Promise<Response>;
  /** Gives nothing if it fails, and then tells the person why. */
  describe(refs: AttachmentRef[]): Promise<Attachment[] | undefined>;
  preview(tiles: readonly Tile[], index: number): void;
}
