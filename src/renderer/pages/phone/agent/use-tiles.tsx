// What tiles need on a phone, and the preview that a tap on one opens.
import '../../../features/attachments/preview.css';
import { type ReactNode, useState } from 'react';
import { readAttachment } from '../../../client/files';
import type { TileHost } from '../../../features/attachments/host';
import { Preview } from '../../../features/attachments/Preview';
import type { Tile } from '../../../features/attachments/tile';
import { ask, attempt } from './ask';

const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

export function useTiles(): [TileHost, ReactNode] {
  const [tile, setTile] = useState<Tile>();
  const [host] = useState((): TileHost => ({
    read: readAttachment,
    describe: async (attachments) =>
      (await attempt(ask('attachments.describe', { attachments })))?.attachments,
    preview: (tiles, index) => setTile(tiles[index]),
  }));
  const preview = tile && (
    <dialog
      ref={showModal}
      className="phone-preview"
      aria-label={tile.name}
      onClose={() => setTile(undefined)}
    >
      <div className="preview-content">
        <Preview host={host} tile={tile} />
      </div>
      <form method="dialog">
        <span className="clip spacer">{tile.name}</span>
        <button className="button">Close</button>
      </form>
    </dialog>
  );
  return [host, preview];
}
