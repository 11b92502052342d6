// The composer's tiles, and what there is to say about them.
import './tray.css';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import { counted } from '@shared/wording';
import type { TileActions } from '../../../transcript/attachments/tile';
import { TileList } from '../../../transcript/attachments/TileList';
import { listed, sizeText } from '../../../transcript/attachments/wording';
import { IconButton } from '../../../ui/IconButton';
import { PreviewDialog, tileActions } from '../../../workbench/transcript/PreviewDialog';
import { useWorkbench } from '../../../workbench/workbench';
import type { Tray } from './tray';

/** Up to this many can be taken in at a glance, and need no total. */
const FEW_TILES = 4;

interface Props {
  tray: Tray;
  /** Gives the keyboard back to the message. */
  onDone: () => void;
}

/** The preview, following the uploads that finish while it is open. */
function LivePreview({ tray, first }: { tray: Tray; first: number }): ReactNode {
  const tiles = useStore(tray.store, (state) => state.tiles);
  return <PreviewDialog actions={tileActions(useWorkbench())} tiles={tiles} first={first} />;
}

export function TrayView({ tray, onDone }: Props): ReactNode {
  const workbench = useWorkbench();
  const { tiles, refusal, skipped, repeated, holding } = useStore(tray.store);
  const actions = useMemo(
    (): TileActions => ({
      ...tileActions(workbench),
      preview: (_tiles, first) => workbench.set({ dialog: <LivePreview tray={tray} first={first} /> }),
    }),
    [workbench, tray],
  );

  const list = useRef<HTMLOListElement>(null);
  const failed = tiles.filter(({ state }) => state === 'failed');
  const newest = useRef(0);
  const [lastKey = 0, failedKey] = [tiles.at(-1)?.key, failed[0]?.key];
  useEffect(() => {
    if (lastKey > newest.current) list.current?.scrollTo(0, list.current.scrollHeight);
    newest.current = Math.max(newest.current, lastKey);
  }, [lastKey]);
  useEffect(() => {
    if (failedKey) list.current?.querySelector('[data-state=failed]')?.scrollIntoView({ block: 'nearest' });
  }, [failedKey]);

  const button = (work: () => void) => (): void => {
    work();
    onDone();
  };
  const remove = (key: number): void => {
    const inTile = document.activeElement?.matches('.tile-face') && tiles.length > 1;
    tray.remove([key]);
    if (!inTile) onDone();
  };
  const notices = [...skipped, ...(repeated.length > 0 ? [`Already attached: ${listed(repeated)}.`] : [])];
  const uploading = tiles.filter(({ state }) => state === 'uploading').length;
  const total = [
    counted(tiles.length, 'file'),
    sizeText(tiles.reduce((sum, { bytes = 0 }) => sum + bytes, 0)),
    ...(uploading > 0 ? [`${uploading} to go`] : []),
    ...(failed.length > 0 ? [`${failed.length} failed`] : []),
  ];
  return (
    <div className="tray">
      {tiles.length > FEW_TILES && (
        <div className="tray-line">
          <span className="clip">{total.join(' · ')}</span>
          <button className="composer-quiet" onClick={button(() => tray.remove(tiles.map(({ key }) => key)))}>
            Remove all
          </button>
        </div>
      )}
      {tiles.length > 0 && (
        <TileList
          ref={list}
          actions={actions}
          tiles={tiles}
          onRemove={remove}
          onRetry={(key) => button(() => tray.retry(key))()}
        />
      )}
      {(refusal || notices.length > 0) && (
        <div className="tray-line">
          <p role="alert">
            {refusal && <span className="problem">{refusal} </span>}
            {notices.join(' ')}
          </p>
          <IconButton icon={X} label="Dismiss" onClick={button(() => tray.dismiss())} />
        </div>
      )}
      {holding && (
        <div className="tray-line">
          <output>Sending as soon as the files are ready…</output>
          <button className="composer-quiet" onClick={button(() => tray.release())}>
            Don't send
          </button>
        </div>
      )}
    </div>
  );
}
