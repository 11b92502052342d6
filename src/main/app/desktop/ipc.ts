// Connects a window to the services, as the owner. Its page has one stream for each machine.
import type { WebContents } from 'electron';
import { type Bridge, type DesktopActions, IPC, type UploadSource } from '@shared/bridge';
import { RequestError } from '@shared/errors';
import type { MachineId } from '@shared/ids';
import type { Post } from '@shared/link';
import { answer } from '../../api/operations/answer';
import type { Backend } from './backend';
import { uploadBody } from './upload';

function carryStreams(contents: WebContents, backend: Backend): void {
  const streams = new Map<string, { open?: Awaited<ReturnType<Backend['open']>> }>();
  const close = (page: string): void => {
    const stream = streams.get(page);
    streams.delete(page);
    stream?.open?.close();
  };
  const closeAll = (): void => [...streams.keys()].forEach(close);
  contents.on('destroyed', closeAll).on('render-process-gone', closeAll).on('did-navigate', closeAll);
  contents.ipc.on(IPC.close, (_event, page: string) => close(page));

  contents.ipc.on(IPC.open, (_event, page: string, machine: MachineId | undefined) => {
    close(page);
    const stream: ReturnType<typeof streams.get> = {};
    streams.set(page, stream);
    const send = (message: object | null): void => {
      if (streams.get(page) === stream && !contents.isDestroyed()) contents.send(IPC.down, page, message);
    };
    const end = (): void => send(null);
    backend.open(page, machine, { ready: true, send, end }).then((open) => {
      stream.open = open;
      if (streams.get(page) !== stream) open.close();
    }, end);
  });

  contents.ipc.on(IPC.post, (_event, page: string, post: Post) => {
    try {
      streams.get(page)?.open?.receive(post);
    } catch (error) {
      // A 409 is for a post that a page sent as it was being reloaded.
      if (!(error instanceof RequestError && error.status === 409)) console.error(error);
    }
  });
}

export function connectWindow(contents: WebContents, backend: Backend, actions: DesktopActions): void {
  carryStreams(contents, backend);

  contents.ipc.on(
    IPC.upload,
    (
      { ports: [port] },
      { source, fields }: { source: UploadSource; fields: Parameters<Bridge['upload']>[1] },
    ) => {
      if (!port) return;
      const { name, machine } = fields;
      void answer(async () => {
        const body = await uploadBody(source, port);
        return machine
          ? backend.call('machines.upload', { name, machine }, body)
          : backend.call('attachments.upload', { name }, body);
      }).then((answered) => port.postMessage(answered));
    },
  );

  contents.ipc.handle(IPC.desktop, (_event, name: keyof DesktopActions, args: unknown[]) =>
    answer(() => {
      if (!Object.hasOwn(actions, name)) throw new RequestError(404, `There is no desktop action ${name}.`);
      return Reflect.apply(actions[name], actions, args);
    }),
  );
}
