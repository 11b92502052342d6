// The client of the desktop window, whose link is carried by IPC.
import type { Bridge, DesktopMessage } from '@shared/bridge';
import { Link, unwrap } from '@shared/client/link';
import type { Stream } from '@shared/client/stream';
import { RequestError } from '@shared/errors';
import { Signal } from '@shared/signal';
import { type Client, clientOf } from './client';

export function ipcClient(bridge: Bridge): Client {
  const commands = new Signal<DesktopMessage>();
  const carry = (stream: Stream): void => {
    bridge.open(stream.page, (message) =>
      message.type === 'command' ? commands.emit(message) : stream.receive(message),
    );
    stream.due.on(() => {
      for (let post = stream.take(); post; post = stream.take()) bridge.post(post);
    });
  };
  const link = new Link({ carriers: [carry], focused: () => document.hasFocus() });
  const client = clientOf(link, {
    async upload(file, progress, signal) {
      const source = file instanceof File ? { bytes: await file.arrayBuffer() } : { path: file.path };
      signal?.throwIfAborted();
      return unwrap(
        new Promise((resolve) => {
          const cancel = bridge.upload(source, file.name, progress, resolve);
          signal?.addEventListener('abort', () => cancel());
        }),
      );
    },
    async readAttachment(id, form, signal) {
      const response = await fetch(`tandem://app/attachments/${id}/${form}`, { signal });
      if (!response.ok) throw new RequestError(404, `There is no attachment ${id}.`);
      return response;
    },
    pathOf: (file) => bridge.pathOf(file),
    desktop: (action, ...args) => unwrap(bridge.desktop(action, args)),
  });
  commands.on((command) => client.messages.emit(command));
  void link.run();
  return client;
}
