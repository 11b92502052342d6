// Numbered tiles. However many there are, Tab stops at one of them, and the arrows go to the others.
import './tiles.css';
import { X } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, type Ref, useEffect, useState } from 'react';
import type { Attachment, AttachmentRef } from '@shared/attachments';
import { IconButton } from '../../ui/IconButton';
import { Picture } from './Picture';
import { describedTile, storedTile, type Tile, type TileActions } from './tile';
import { summary } from './wording';

interface Props {
  ref?: Ref<HTMLOListElement>;
  actions: TileActions;
  tiles: readonly Tile[];
  onRemove?: (key: number) => void;
  onRetry?: (key: number) => void;
}

function focusTile(item: Element | null | undefined): void {
  item?.querySelector('button')?.focus();
}

function neighbour(item: HTMLElement, key: string): HTMLElement | undefined {
  const items = [...(item.parentElement?.querySelectorAll('li') ?? [])];
  const column = items.filter(({ offsetLeft }) => offsetLeft === item.offsetLeft);
  const beside = (among: HTMLElement[], step: number): HTMLElement =>
    among[among.indexOf(item) + step] ?? item;
  return {
    ArrowLeft: beside(items, -1),
    ArrowRight: beside(items, 1),
    ArrowUp: beside(column, -1),
    ArrowDown: beside(column, 1),
    Home: items[0],
    End: items.at(-1),
  }[key];
}

/** It is memoised, since each step of one upload draws the whole list. */
const TileFace = memo(function TileFace({
  actions,
  tile,
  number,
}: Pick<Props, 'actions'> & { tile: Tile; number: number }): ReactNode {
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

export function TileList({ ref, actions, tiles, onRemove, onRetry }: Props): ReactNode {
  const [focused, setFocused] = useState<number>();
  const current = tiles.find(({ key }) => key === focused) ?? tiles[0];

  const onKeyDown = (event: KeyboardEvent, { key }: Tile): void => {
    const item = event.currentTarget.closest('li');
    if (!item || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = neighbour(item, event.key);
    if (next) focusTile(next);
    else if (onRemove && (event.key === 'Delete' || event.key === 'Backspace')) {
      focusTile(item.nextElementSibling ?? item.previousElementSibling);
      onRemove(key);
    } else return;
    event.preventDefault();
  };

  return (
    <ol ref={ref} className="tiles" aria-label="Attachments">
      {tiles.map((tile, index) => {
        const { key, name, state, stored, bytes } = tile;
        const note = tile.attachment?.note;
        const control = {
          tabIndex: tile === current ? 0 : -1,
          onFocus: () => setFocused(key),
          onKeyDown: (event: KeyboardEvent) => onKeyDown(event, tile),
        };
        return (
          <li key={key} className="tile" data-state={state}>
            <button
              className="tile-face"
              aria-haspopup="dialog"
              title={[name, tile.failure, note].filter(Boolean).join('\n')}
              onClick={() => actions.preview(tiles, index)}
              {...control}
            >
              <TileFace actions={actions} tile={tile} number={index + 1} />
            </button>
            {state === 'failed' && !tile.abandoned && onRetry && (
              <button
                className="button small"
                aria-label={`Retry ${name}`}
                onClick={() => onRetry(key)}
                {...control}
              >
                Retry
              </button>
            )}
            {onRemove && (
              <IconButton
                icon={X}
                label={`Remove ${name}`}
                title="Remove (Delete)"
                onClick={() => onRemove(key)}
                {...control}
              />
            )}
            {state === 'uploading' && stored !== undefined && (
              <progress aria-label={`Attaching ${name}`} value={stored} max={bytes || 1} />
            )}
          </li>
        );
      })}
    </ol>
  );
}

/** A sent message's tiles. They have their names and their room at once, and their facts a moment later. */
export function SentTiles({ actions, refs }: { actions: TileActions; refs: AttachmentRef[] }): ReactNode {
  const [described, setDescribed] = useState<Attachment[]>();
  useEffect(() => void actions.describe(refs).then(setDescribed), [actions, refs]);
  const tiles = refs.map((ref, index) => {
    const attachment = described?.[index];
    return attachment ? describedTile(index, attachment) : storedTile(index, ref);
  });
  return <TileList actions={actions} tiles={tiles} />;
}
