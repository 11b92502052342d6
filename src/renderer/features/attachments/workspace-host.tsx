import type { Workbench } from '../../workbench/workbench';
import type { TileHost } from './host';
import { PreviewDialog } from './PreviewDialog';

export function tileHost(workbench: Workbench): TileHost {
  const host: TileHost = {
    read: (id, form, signal) => workbench.client.readAttachment(id, form, signal),
    describe: async (attachments) =>
      (await workbench.ask('attachments.describe', { attachments }))?.attachments,
    preview: (tiles, index) =>
      workbench.set({ dialog: <PreviewDialog host={host} tiles={tiles} first={index} /> }),
  };
  return host;
}
