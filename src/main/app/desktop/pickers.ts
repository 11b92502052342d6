// The system's pickers for folders and files. From Electron 43, one that is given no folder always opens in Downloads.
import { dirname } from 'node:path';
import type { OpenDialogOptions } from 'electron';
import type { DesktopActions } from '@shared/bridge';

type Show = (options: OpenDialogOptions) => Promise<{ filePaths: string[] }>;

/** Each opens where the last choice was made, and at first in `home`. */
export function pickers(show: Show, home: string): Pick<DesktopActions, 'chooseFolder' | 'chooseFiles'> {
  let defaultPath = home;
  const choose = async (properties: OpenDialogOptions['properties']): Promise<string[]> => {
    const { filePaths } = await show({ properties, defaultPath });
    if (filePaths[0]) defaultPath = dirname(filePaths[0]);
    return filePaths;
  };
  return {
    chooseFolder: async () => (await choose(['openDirectory', 'createDirectory']))[0],
    chooseFiles: () => choose(['openFile', 'multiSelections']),
  };
}
