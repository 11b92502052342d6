// What tiles need on a phone, and the preview that a tap on one opens.
import '../../../transcript/attachments/preview.css';
import { type ReactNode, useState } from 'react';
import { readAttachment } from '../../../client/files';
import { Preview } from '../../../transcript/attachments/Preview';
import type { Tile, TileActions } from '../../../transcript/attachments/tile';
import { modalRef } from '../../../ui/refs';
import { attempt, read } from '../ask';

export function useTiles(): [TileActions, ReactNode] {
  const [tile, setTile] = useState<Tile>();
  const [host] = useState((): TileActions => ({
    read: readAttachment,
    describe: async (attachments) =>
      (await attempt(read('attachments.describe', { attachments })))?.attachments,
    preview: (tiles, index) => setTile(tiles[index]),
  }));
  const preview = tile && (
    <dialog
      ref={modalRef}
      className="phone-preview"
      aria-label={tile.name}
      onClose={() => setTile(undefined)}
    >
      <div className="preview-content">
        <Preview actions={host} tile={tile} />
      </div>
      <form method="dialog">
        <span className="clip spacer">{tile.name}</span>
        <button className="button">Close</button>
      </form>
    </dialog>
  );
  return [host, preview];
}
