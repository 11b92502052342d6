// Attaching what the person picks in the system's dialog, or the browser's.
import { chooseLocally } from '../../../client/local-files';
import { IN_BROWSER } from '../../../client/platform';
import type { Workbench } from '../../../workbench/workbench';
import type { Tray } from './tray';

export async function attachFolder({ client }: Workbench, tray: Tray): Promise<void> {
  if (IN_BROWSER) return tray.add(await chooseLocally('folder'));
  const folder = await client.desktop('chooseFolder');
  return tray.add(folder ? [folder] : []);
}

export async function attachFiles({ client }: Workbench, tray: Tray): Promise<void> {
  return tray.add(await (IN_BROWSER ? chooseLocally('files') : client.desktop('chooseFiles')));
}
