import type { ATTACHMENT_COMMANDS } from '@shared/commands/agents';
import { chooseLocally } from '../../../client/local-files';
import { IN_BROWSER } from '../../../client/platform';
import type { Action, Workbench } from '../../../workbench/workbench';
import type { Tray } from './tray';

export async function attachFolder({ client }: Workbench, tray: Tray): Promise<void> {
  if (IN_BROWSER) return tray.add(await chooseLocally('folder'));
  const folder = await client.desktop('chooseFolder');
  return tray.add(folder ? [folder] : []);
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
  'attach.files': onTray(async ({ client }, tray) =>
    tray.add(await (IN_BROWSER ? chooseLocally('files') : client.desktop('chooseFiles'))),
  ),
  'attach.folder': onTray(attachFolder),
};
