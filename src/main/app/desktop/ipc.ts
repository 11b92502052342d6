// Connects a window to the services, as the owner.
import type { WebContents } from 'electron';
import { type DesktopActions, IPC, type UploadSource } from '@shared/bridge';
import { RequestError } from '@shared/errors';
import { Channel } from '../../api/channel/channel';
import { PacedSender } from '../../api/channel/paced-sender';
import { answer, isCall } from '../../api/operations/answer';
import type { Call } from '../../api/operations/handler';
import type { Instance } from '../instance';
import { uploadBody } from './upload';

const windowCall = (): Call => ({
  caller: { kind: 'owner' },
  address: 'window',
  signal: new AbortController().signal,
});

export function connectWindow(contents: WebContents, instance: Instance, actions: DesktopActions): void {
  let channel: Channel | undefined;
  const send = (name: string, ...args: unknown[]): void => {
    if (!contents.isDestroyed()) contents.send(name, ...args);
  };
  const close = (): void => {
    channel?.dispose();
    channel = undefined;
  };
  contents.on('destroyed', close).on('render-process-gone', close).on('did-navigate', close);

  contents.ipc.on(IPC.open, () => {
    close();
    const sender = new PacedSender({ ready: true, send: (message) => send(IPC.down, message), end: close });
    channel = new Channel(instance.services, (message) => sender.send(message));
  });
  contents.ipc.on(IPC.up, (_event, message: unknown) => channel?.receive(message));

  // Not `handle`, whose answers take another route than the channel's messages, and can overtake the state.
  contents.ipc.on(IPC.call, (_event, id: string, name: string, input: Record<string, unknown>) => {
    void answer(async () => {
      if (!isCall(name)) throw new RequestError(404, `There is no operation ${name}.`);
      const result = await instance.dispatcher.dispatch(name, windowCall(), () => input);
      channel?.flush();
      return result;
    }).then((answered) => send(IPC.call, id, answered));
  });

  contents.ipc.on(
    IPC.upload,
    ({ ports: [port] }, { source, name }: { source: UploadSource; name: string }) => {
      if (!port) return;
      void answer(async () =>
        instance.dispatcher.dispatch(
          'attachments.upload',
          { ...windowCall(), body: await uploadBody(source, port) },
          () => ({ name }),
        ),
      ).then((answered) => port.postMessage(answered));
    },
  );

  contents.ipc.handle(IPC.desktop, (_event, name: keyof DesktopActions, args: unknown[]) =>
    answer(() => {
      if (!Object.hasOwn(actions, name)) throw new RequestError(404, `There is no desktop action ${name}.`);
      return Reflect.apply(actions[name], actions, args);
    }),
  );
}
