// A client whose services are on another computer: those of a browser, or another machine's. A path then names a file
// of theirs, and is never read here.
import { openableUrl } from '@shared/api/terminal';
import type { DesktopActions, FoundFiles } from '@shared/bridge';
import type { Client } from '../../client/client';
import { IN_BROWSER } from '../../client/platform';
import type { Workbench } from '../../workbench/workbench';
import { chooseFolder } from './FolderChooser';

const LOOPBACK = /^(.*\.)?localhost\.?$|^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f.*\])$/;

/** A machine's own loopback is reached through a tunnel. */
async function addressHere({ client: { machine }, home }: Workbench, text: string): Promise<string> {
  const url = URL.parse(openableUrl(text) ?? '');
  if (!machine || !url || !LOOPBACK.test(url.hostname)) return text;
  if (IN_BROWSER && !LOOPBACK.test(location.hostname))
    throw new Error(
      `This browser is on another computer. Forward that port to it with ssh -L, to open ${text}.`,
    );
  const wanted = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  const { port } = await home.client.call('machines.forward', { id: machine, port: wanted });
  url.port = String(port);
  if (!url.hostname.endsWith('localhost')) url.hostname = '127.0.0.1';
  return url.href;
}

export function onOtherDisk(client: Client, workbench: () => Workbench): Client {
  const actions: Partial<Record<keyof DesktopActions, (...args: never[]) => unknown>> = {
    chooseFolder: () => chooseFolder(workbench()),
    chooseFiles: () => [],
    findFiles: (path: string): FoundFiles => ({
      files: [{ path, name: path.split(/[\\/]/).at(-1) ?? path, size: 0 }],
      skipped: [],
    }),
    openLink: async (text: string) => client.desktop('openLink', await addressHere(workbench(), text)),
  };
  return {
    ...client,
    sharesDisk: false,
    pathOf: () => '',
    upload: (file, ...rest) =>
      file instanceof File
        ? client.upload(file, ...rest)
        : client.call('attachments.copy', { path: file.path, name: file.name }),
    desktop: async (action, ...args) =>
      actions[action] ? Reflect.apply(actions[action], actions, args) : client.desktop(action, ...args),
  };
}
