// What the desktop does for its window, done with what a browser has.
import { LINK_REFUSED, openableUrl } from '@shared/api/terminal';
import type { DesktopActions } from '@shared/bridge';
import type { Client } from '../../../client/client';
import type { Workbench } from '../../../workbench/workbench';
import { edit, writeClipboard } from './clipboard';
import { chooseFolder } from './FolderChooser';

/** A browser's files have no paths. They are attached through `client/local-files.ts`. */
export const noPaths = (): Promise<never> =>
  Promise.reject(new Error('A browser cannot read a file by its path.'));

export function browserActions(current: () => Workbench | undefined): Client['desktop'] {
  const actions: Record<keyof DesktopActions, (...args: never[]) => unknown> = {
    async chooseFolder() {
      const workbench = current();
      return workbench && chooseFolder(workbench);
    },
    chooseFiles: noPaths,
    findFiles: noPaths,
    colourWindowButtons: (background: string) =>
      document.querySelector('meta[name=theme-color]')?.setAttribute('content', background),
    closeWindow: () => close(),
    edit,
    writeClipboard,
    openLink(text: string) {
      const url = openableUrl(text);
      if (!url) throw new Error(LINK_REFUSED);
      open(url, '_blank', 'noopener,noreferrer');
    },
  };
  return async (action, ...args) => Reflect.apply(actions[action], actions, args);
}
