// The client of the desktop window, whose link is carried by IPC.
import type { Bridge } from '@shared/bridge';
import { Link, unwrap } from '@shared/client/link';
import type { Stream } from '@shared/client/stream';
import { RequestError } from '@shared/errors';
import type { MachineId } from '@shared/ids';
import { type Client, clientOf } from './client';

export function ipcLink(bridge: Bridge, machine?: MachineId): Link {
  const carry = (stream: Stream): void => {
    const { page } = stream;
    bridge.open(page, machine, (message) => (message ? stream.receive(message) : stream.end()));
    stream.signal.addEventListener('abort', () => bridge.close(page));
    stream.due.on(() => {
      for (let post = stream.take(); post; post = stream.take()) bridge.post(page, post);
    });
  };
  return new Link({ carriers: [carry], focused: () => document.hasFocus() });
}

export function ipcClient(bridge: Bridge, link: Link, machine?: MachineId): Client {
  return clientOf(link, {
    machine,
    sharesDisk: true,
    async upload(file, progress, signal) {
      const path = file instanceof File ? bridge.pathOf(file) : file.path;
      const source = file instanceof File && !path ? { bytes: await file.arrayBuffer() } : { path };
      signal?.throwIfAborted();
      return unwrap(
        new Promise((resolve) => {
          const cancel = bridge.upload(source, { name: file.name, machine }, progress, resolve);
          signal?.addEventListener('abort', () => cancel());
        }),
      );
    },
    async readAttachment(id, form, signal) {
      const path = `attachments/${encodeURIComponent(id)}/${form}`;
      const response = await fetch(`tandem://app/${path}${machine ? `?machine=${machine}` : ''}`, { signal });
      if (!response.ok) throw new RequestError(404, `There is no attachment ${id}.`);
      return response;
    },
    pathOf: (file) => bridge.pathOf(file),
    desktop: (action, ...args) => unwrap(bridge.desktop(action, args)),
  });
}
