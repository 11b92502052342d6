import type { ATTACHMENT_COMMANDS } from '@shared/commands/agents';
import type { Action, Workbench } from '../workbench';
import type { Tray } from './tray';

export async function attachFolder({ client }: Workbench, tray: Tray): Promise<void> {
  const folder = await client.desktop('chooseFolder');
  if (folder) await tray.add([folder]);
}

function onTray(act: (workbench: Workbench, tray: Tray) => Promise<void>): Action {
  return (workbench, pane) => {
    const tray = pane && workbench.drafts.get(pane.id)?.tray;
    if (tray) return act(workbench, tray);
    return workbench.set({
      error: 'Files are attached in a conversation. In a terminal, drop them to type their paths.',
    });
  };
}

export const attachmentActions: Record<keyof typeof ATTACHMENT_COMMANDS, Action> = {
  'attach.files': onTray(async ({ client }, tray) => tray.add(await client.desktop('chooseFiles'))),
  'attach.folder': onTray(attachFolder),
};
