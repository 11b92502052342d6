// The two kinds of viewer of a shell. Each takes every byte as it comes, and leaves the drawing, which a real viewer
// does on its own machine, until later.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Client } from '../test/support/client.ts';

/** As in `src/shared/link.ts` and the page's outbox, which Node cannot import without a build. */
const [FRAME_BYTES, ACK_BYTES, CHECK_IN_MS] = [32 * 1024, 32 * 1024, 15_000];

export interface Viewer {
  connection: { pause(): void; resume(): void };
  bytes: number;
  /** The last snapshot, and what has come since. */
  output(): Buffer[];
  close(): void;
}

export async function feedViewer(device: Client, shell: string): Promise<Viewer> {
  const response = await device.open('GET', `/agentmux/viewer/terminals/${shell}/feed`);
  let chunks: Buffer[] = [];
  const output = () => {
    const text = Buffer.concat(chunks).toString('latin1');
    const events = text.slice(text.lastIndexOf('event: snapshot')).split('\n\n').slice(0, -1);
    return events.map((event) => Buffer.from(/"data64":"([^"]*)"/.exec(event)?.[1] ?? '', 'base64'));
  };
  const viewer = { connection: response, bytes: 0, output, close: () => void response.destroy() };
  response.on('data', (chunk: Buffer) => {
    viewer.bytes += chunk.length;
    if (chunk.includes('event: snapshot')) chunks = [];
    chunks.push(chunk);
  });
  return viewer;
}

/** It speaks the channel over a WebSocket, as the phone page does. */
export async function phoneViewer(device: Client, shell: string): Promise<Viewer> {
  const address = `${device.origin.replace('http', 'ws')}/ws/channel/${randomUUID()}?kind=phone`;
  const socket = new WebSocket(address, ['tandem', `tandem.key.${device.credential}`], {
    rejectUnauthorized: false,
  });
  let [stream, sent, unacknowledged] = ['', 0, 0];
  let [frames, output]: [Buffer[], Buffer[]] = [[], []];
  const post = (...messages: object[]) => {
    socket.send(
      JSON.stringify({
        stream,
        from: sent,
        pieces: messages.map((each) => ({ text: JSON.stringify(each) })),
      }),
    );
    sent += messages.length;
  };
  const checkIns = setInterval(post, CHECK_IN_MS).unref();
  socket.on('close', () => clearInterval(checkIns));
  const viewer = { connection: socket, bytes: 0, output: () => output, close: () => socket.terminate() };
  socket.on('message', (frame: Buffer) => {
    viewer.bytes += frame.length;
    frames.push(frame);
    if (frame.length === FRAME_BYTES) return;
    const [[first = frame, ...rest], end] = [frames, frames[0]!.indexOf('\n')];
    frames = [];
    // Only the state is long enough for its JSON to fill a frame.
    if (end < 0) return;
    const message = JSON.parse(first.toString('utf8', 0, end));
    if (message.type === 'open') {
      stream = message.stream;
      post({ type: 'watch', view: 1, shell });
    }
    if (message.type !== 'feed') return;
    if (message.event.type === 'snapshot') output = [];
    for (const data of [first.subarray(end + 1), ...rest]) {
      output.push(data);
      unacknowledged += data.length;
    }
    if (unacknowledged < ACK_BYTES) return;
    post({ type: 'ack', view: 1, bytes: unacknowledged });
    unacknowledged = 0;
  });
  await once(socket, 'message');
  return viewer;
}
