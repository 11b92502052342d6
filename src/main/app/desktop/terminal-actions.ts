// The clipboard and the user's browser, for the window.
import { clipboard, shell, type WebContents } from 'electron';
import { z } from 'zod';
import { LINK_REFUSED, openableUrl } from '@shared/api/terminal';
import { type DesktopActions, EDIT_ACTIONS } from '@shared/bridge';
import { RequestError } from '@shared/errors';

export function terminalActions(
  contents: WebContents,
): Pick<DesktopActions, 'edit' | 'writeClipboard' | 'openLink'> {
  return {
    edit: (action) => contents[z.enum(EDIT_ACTIONS).parse(action)](),

    async writeClipboard(text) {
      await clipboard.writeText(text);
    },

    async openLink(text) {
      const url = openableUrl(text);
      if (!url) throw new RequestError(400, LINK_REFUSED);
      await shell.openExternal(url);
    },
  };
}
