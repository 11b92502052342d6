// What the desktop does for its window, done with what a browser has. `../other-disk.ts` has what concerns paths.
import { LINK_REFUSED, openableUrl } from '@shared/api/terminal';
import type { DesktopActions } from '@shared/bridge';
import type { Client } from '../../../client/client';
import { edit, writeClipboard } from './clipboard';

const ACTIONS: Partial<Record<keyof DesktopActions, (...args: never[]) => unknown>> = {
  colourWindowButtons: (background: string) =>
    document.querySelector('meta[name=theme-color]')?.setAttribute('content', background),
  openWindow: (place: string) => open(`${location.pathname}#${place}`, '_blank', 'noopener'),
  closeWindows: () => close(),
  edit,
  writeClipboard,
  openLink(text: string) {
    const url = openableUrl(text);
    if (!url) throw new Error(LINK_REFUSED);
    open(url, '_blank', 'noopener,noreferrer');
  },
};

export const browserActions: Client['desktop'] = async (action, ...args) => {
  if (!ACTIONS[action]) throw new Error(`A browser cannot ${action}.`);
  return Reflect.apply(ACTIONS[action], ACTIONS, args);
};
