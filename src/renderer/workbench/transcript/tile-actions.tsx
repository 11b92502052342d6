import type { TileActions } from '../../transcript/attachments/tile-actions';
import type { Workbench } from '../workbench';
import { PreviewDialog } from './PreviewDialog';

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
