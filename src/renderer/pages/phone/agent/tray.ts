// The photos of each pane's unsent message. Uploads go on while the person looks elsewhere.
import { memoize } from 'es-toolkit';
import type { PaneId } from '@shared/ids';
import { uploadFile } from '../../../client/files';
import { Tray } from '../../../features/conversation/attachments/tray';
import { refsOf } from '../../../transcript/attachments/tile';
import { ask, attempt } from '../ask';
import { outboxOf } from './outbox';

const noDisk = (): Promise<never> => Promise.reject(new Error('A phone cannot attach a file by its path.'));

export const trayOf = memoize((pane: PaneId): Tray => {
  const tray = new Tray({
    call: ask,
    desktop: noDisk,
    upload: (file, progress, signal) =>
      file instanceof File ? uploadFile(file, progress, signal) : noDisk(),
  });
  const { store } = outboxOf(pane);
  void attempt(tray.restore(store.getState().attachments));
  tray.store.subscribe(({ tiles }, before) => {
    if (tiles !== before.tiles) store.setState({ attachments: refsOf(tiles) });
  });
  return tray;
});
