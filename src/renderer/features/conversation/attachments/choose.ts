// Attaching what the person picks in the system's dialog, or the browser's.
import { chooseLocally } from '../../../client/local-files';
import type { Workbench } from '../../../workbench/workbench';
import type { Tray } from './tray';

export async function attachFolder({ client }: Workbench, tray: Tray): Promise<void> {
  if (!client.sharesDisk) return tray.add(await chooseLocally('folder'));
  const folder = await client.desktop('chooseFolder');
  return tray.add(folder ? [folder] : []);
}

export async function attachFiles({ client }: Workbench, tray: Tray): Promise<void> {
  return tray.add(await (client.sharesDisk ? client.desktop('chooseFiles') : chooseLocally('files')));
}
