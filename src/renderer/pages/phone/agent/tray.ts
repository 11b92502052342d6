// The photos of each pane's unsent message. Uploads go on while the person looks elsewhere.
import type { PaneId } from '@shared/ids';
import { uploadFile } from '../../../client/files';
import { Tray } from '../../../features/conversation/attachments/tray';
import { refsOf } from '../../../transcript/attachments/tile';
import { ask, attempt } from '../ask';
import { outboxOf } from './outbox';

const trays = new Map<PaneId, Tray>();

const noDisk = (): Promise<never> => Promise.reject(new Error('A phone cannot attach a file by its path.'));

export function trayOf(pane: PaneId): Tray {
  const known = trays.get(pane);
  if (known) return known;
  const tray = new Tray({
    call: ask,
    desktop: noDisk,
    upload: (file, progress, signal) =>
      file instanceof File ? uploadFile(file, progress, signal) : noDisk(),
  });
  trays.set(pane, tray);
  const { store } = outboxOf(pane);
  void attempt(tray.restore(store.getState().attachments));
  tray.store.subscribe(({ tiles }, before) => {
    if (tiles !== before.tiles) store.setState({ attachments: refsOf(tiles) });
  });
  return tray;
}
