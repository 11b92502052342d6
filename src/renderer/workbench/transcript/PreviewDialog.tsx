// What a click on an attachment's tile does in the workspace: previews the message's attachments, one at a time.
import '../../transcript/attachments/preview.css';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Preview } from '../../transcript/attachments/Preview';
import type { Tile, TileActions } from '../../transcript/attachments/tile';
import { summary } from '../../transcript/attachments/wording';
import { IconButton } from '../../ui/IconButton';
import { useWindowKeys } from '../../ui/use-window-keys';
import { Modal } from '../dialogs/Modal';
import type { Workbench } from '../workbench';

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  actions: TileActions;
  tiles: readonly Tile[];
  first: number;
}

export function PreviewDialog({ actions, tiles, first }: Props): ReactNode {
  const [chosen, setChosen] = useState(first);
  const index = Math.min(chosen, tiles.length - 1);
  const move = (step: number): void => setChosen((index + step + tiles.length) % tiles.length);
  useWindowKeys(({ key, shiftKey, altKey, ctrlKey, metaKey }) => {
    const step = STEPS[key];
    if (step && !(shiftKey || altKey || ctrlKey || metaKey)) move(step);
  });

  const tile = tiles[index];
  return (
    <Modal title={tile ? `${index + 1}. ${tile.name}` : 'No attachments'} className="preview">
      <section
        className="preview-content"
        aria-label="Preview"
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard
        tabIndex={0}
        data-autofocus
      >
        {tile && <Preview key={tile.key} actions={actions} tile={tile} />}
      </section>
      <div className="modal-footer">
        <p className="modal-hint muted">
          {tile?.attachment && summary(tile)}
          {tile?.attachment?.note && <span className="tile-note"> · {tile.attachment.note}</span>}
        </p>
        {tiles.length > 1 && (
          <>
            <IconButton icon={ChevronLeft} label="Previous" title="Previous (←)" onClick={() => move(-1)} />
            <output className="muted">
              {index + 1} of {tiles.length}
            </output>
            <IconButton icon={ChevronRight} label="Next" title="Next (→)" onClick={() => move(1)} />
          </>
        )}
      </div>
    </Modal>
  );
}

export function tileActions(workbench: Workbench): TileActions {
  const actions: TileActions = {
    read: (id, form, signal) => workbench.client.readAttachment(id, form, signal),
    describe: async (attachments) =>
      (await workbench.ask('attachments.describe', { attachments }))?.attachments,
    preview: (tiles, index) =>
      workbench.set({ dialog: <PreviewDialog actions={actions} tiles={tiles} first={index} /> }),
  };
  return actions;
}
