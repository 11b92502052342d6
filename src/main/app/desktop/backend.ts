// What windows need of the services: the app's own, or those of a `tandem serve` that has the same data folder.
import { join } from 'node:path';
import { WebSocket } from 'ws';
import type { CallName, Input, Output } from '@shared/api';
import { carryBySocket } from '@shared/client/socket-carrier';
import { RequestError } from '@shared/errors';
import type { MachineId } from '@shared/ids';
import type { Post } from '@shared/link';
import { Signal } from '@shared/signal';
import { readInstanceFile } from '@system/instance-file';
import type { MessageSink, MessageStream } from '../../api/channel/stream';
import type { Call, Dispatched, Result } from '../../api/operations/handler';
import { Endpoint } from '../../machines/tandems/endpoint';
import { SettingsFile } from '../../storage/settings/settings-file';
import type { Services } from '../services';

type FileName = 'attachments.get' | 'machines.attachment';

export interface Backend {
  served: boolean;
  settings: SettingsFile;
  call<N extends CallName>(name: N, input: Input<N>, body?: Call['body']): Promise<Output<N>>;
  file<N extends FileName>(name: N, input: Input<N>): Promise<Result<FileName>>;
  open(page: string, machine: MachineId | undefined, sink: MessageSink): Promise<Omit<MessageStream, 'pump'>>;
}

export function ownBackend({ dispatcher, settings }: Services): Backend {
  const dispatch = <N extends CallName | FileName | 'channel.open'>(
    name: N,
    input: object,
    body?: Call['body'],
  ): Promise<Dispatched<N>> =>
    dispatcher.dispatch(
      name,
      { caller: { kind: 'owner' }, address: 'window', signal: new AbortController().signal, body },
      () => ({ ...input }),
    );
  return {
    served: false,
    settings,
    call: dispatch as Backend['call'],
    file: (name, input) => dispatch<FileName>(name, input),
    open: async (page, machine, sink) => (await dispatch('channel.open', { page, machine }))(sink),
  };
}

export function servedBackend(dataFolder: string): Backend {
  /** Read for each use, since a restart changes the key. */
  const endpoint = (): Endpoint => {
    const running = readInstanceFile(dataFolder);
    if (!running) throw new RequestError(409, '`tandem serve` is not running any more.');
    return new Endpoint(running.url, running.key);
  };
  return {
    served: true,
    settings: new SettingsFile(join(dataFolder, 'settings.json')),
    call: async (name, input, body) => endpoint().call(name, input, body),
    file: async (name, input) => endpoint().file(name, input),
    // The page's own link numbers and reconnects, so this only passes its posts and messages on.
    async open(page, machine, sink) {
      const { url: origin, credential: token } = endpoint();
      const [over, due] = [new AbortController(), new Signal()];
      const posts: Post[] = [];
      const end = (): void => (over.signal.aborted ? undefined : sink.end());
      carryBySocket(
        { page, signal: over.signal, due, take: () => posts.shift(), receive: sink.send, heard() {}, end },
        { Socket: WebSocket, origin, token, kind: 'workspace', machine },
      );
      return {
        receive(post) {
          posts.push(post);
          due.emit();
        },
        close: () => over.abort(),
      };
    },
  };
}
