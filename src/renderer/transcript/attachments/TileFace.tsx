// What a tile shows. It is memoised, since each step of one upload draws the whole list.
import { memo, type ReactNode } from 'react';
import { Picture } from './Picture';
import type { Tile } from './tile';
import type { TileActions } from './tile-actions';
import { summary } from './wording';

interface Props {
  actions: TileActions;
  tile: Tile;
  number: number;
}

export const TileFace = memo(function TileFace({ actions, tile, number }: Props): ReactNode {
  const { name } = tile;
  const note = tile.attachment?.note;
  const folderEnd = name.lastIndexOf('/') + 1;
  return (
    <>
      <span className="tile-picture">
        <Picture actions={actions} tile={tile} form="thumb" />
        <span className="tile-number">{number}</span>
      </span>
      <span className="tile-words">
        <span className="tile-name">
          {folderEnd > 0 && <span className="clip muted">{name.slice(0, folderEnd)}</span>}
          <span className="clip">{name.slice(folderEnd)}</span>
        </span>
        <span className="tile-summary clip">{summary(tile)}</span>
        {note && <span className="tile-note clip">{note}</span>}
      </span>
    </>
  );
});
