// Carries a stream over a WebSocket. Each post goes up at once, and terminal output comes down as bytes.
import type { PageKind } from '../channel';
import type { MachineId } from '../ids';
import { FRAME_BYTES, KEY_PROTOCOL, SOCKET_PROTOCOL, type StreamMessage } from '../link';
import type { Stream } from './stream';

/** What a browser's WebSocket and that of the `ws` package have in common. */
interface Socket {
  binaryType: string;
  addEventListener(type: 'message' | 'close' | 'error', listener: (event: object) => void): void;
  send(text: string): void;
  close(): void;
}

export interface SocketRoute {
  Socket: new (address: string, protocols: string[]) => Socket;
  origin: string;
  token: string;
  kind: PageKind;
  /** Another machine, whose workspace is passed on. */
  machine?: MachineId | undefined;
  handshakeMs?: number;
}

/** Most proxies that pass no WebSocket refuse it at once. This is for those that never answer. */
const HANDSHAKE_MS = 3000;
const NEWLINE = 10;

const text = new TextDecoder();

export const channelQuery = ({ kind, machine }: Pick<SocketRoute, 'kind' | 'machine'>): string =>
  `kind=${kind}${machine ? `&machine=${encodeURIComponent(machine)}` : ''}`;

function joined(frames: Uint8Array[]): Uint8Array {
  if (frames[0] && frames.length === 1) return frames[0];
  const bytes = new Uint8Array(frames.reduce((sum, { length }) => sum + length, 0));
  for (const [index, frame] of frames.entries()) bytes.set(frame, index * FRAME_BYTES);
  return bytes;
}

function decode(bytes: Uint8Array): StreamMessage {
  const end = bytes.indexOf(NEWLINE);
  const message = JSON.parse(text.decode(bytes.subarray(0, end))) as StreamMessage;
  if (message.type === 'feed' && 'offset' in message.event) message.event.data = bytes.subarray(end + 1);
  return message;
}

/** A browser does not say why a socket was refused, so it ends with no failure, and the next carrier finds out. */
export function carryBySocket(stream: Stream, route: SocketRoute): void {
  const { Socket, origin, token, handshakeMs = HANDSHAKE_MS } = route;
  const address = `${origin.replace(/^http/, 'ws')}/ws/channel/${stream.page}?${channelQuery(route)}`;
  const socket = new Socket(address, [SOCKET_PROTOCOL, KEY_PROTOCOL + encodeURIComponent(token)]);
  socket.binaryType = 'arraybuffer';
  const unanswered = setTimeout(() => stream.end(), handshakeMs);
  const frames: Uint8Array[] = [];
  socket.addEventListener('message', (event) => {
    const { data } = event as { data: ArrayBuffer };
    clearTimeout(unanswered);
    frames.push(new Uint8Array(data));
    if (data.byteLength < FRAME_BYTES) stream.receive(decode(joined(frames.splice(0))));
    stream.heard();
  });
  for (const type of ['close', 'error'] as const) socket.addEventListener(type, () => stream.end());
  stream.due.on(() => {
    for (let post = stream.take(); post; post = stream.take()) socket.send(JSON.stringify(post));
  });
  stream.signal.addEventListener('abort', () => {
    clearTimeout(unanswered);
    socket.close();
  });
}
