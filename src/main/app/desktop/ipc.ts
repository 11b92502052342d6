// Connects a window to the services, as the owner.
import type { WebContents } from 'electron';
import { type DesktopActions, IPC, type UploadSource } from '@shared/bridge';
import { RequestError } from '@shared/errors';
import type { Post } from '@shared/link';
import type { MessageStream } from '../../api/channel/stream';
import { answer } from '../../api/operations/answer';
import type { Call } from '../../api/operations/handler';
import type { Instance } from '../instance';
import { uploadBody } from './upload';

const windowCall = (): Call => ({
  caller: { kind: 'owner' },
  address: 'window',
  signal: new AbortController().signal,
});

/** `opened` is called once the page has been sent its state. */
export function connectWindow(
  contents: WebContents,
  instance: Instance,
  actions: DesktopActions,
  opened: () => void,
): void {
  const { dispatcher } = instance.services;
  let stream: MessageStream | undefined;
  const close = (): void => stream?.close();
  contents.on('destroyed', close).on('render-process-gone', close).on('did-navigate', close);

  const send = (message: object): void => {
    if (!contents.isDestroyed()) contents.send(IPC.down, message);
  };
  contents.ipc.on(IPC.open, (_event, page: string) => {
    void answer(async () => {
      const offer = await dispatcher.dispatch('channel.open', windowCall(), () => ({ page }));
      close();
      stream = offer({ ready: true, send, end: () => undefined });
      opened();
    });
  });
  contents.ipc.on(IPC.post, (_event, post: Post) => {
    try {
      stream?.receive(post);
    } catch (error) {
      // A 409 is for a post that a page sent as it was being reloaded.
      if (!(error instanceof RequestError && error.status === 409)) console.error(error);
    }
  });

  contents.ipc.on(
    IPC.upload,
    ({ ports: [port] }, { source, name }: { source: UploadSource; name: string }) => {
      if (!port) return;
      void answer(async () =>
        dispatcher.dispatch(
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
