// A stand-in for a Tandem that has gone wrong. It signs anyone in and opens a stream, and then sends what it is told.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { CONTRACT, FRAME_BYTES } from '@shared/link';
import { scratchFolder } from '../system/scratch';

/** It has the fields of every answer that signing in needs. */
const ANSWER = {
  url: '',
  origin: '',
  code: 'code',
  fingerprint: '',
  addresses: [],
  expires_ms: 0,
  token: 'token',
  device_id: 'device',
  hostname: 'box',
  version: '0',
  grant: 'owner',
};

export async function startImpostor(state: object) {
  const server = createServer((_request, response) => response.end(JSON.stringify(ANSWER)));
  const sockets = new WebSocketServer({ server });
  let socket: WebSocket;
  /** The messages that it has been sent. */
  const heard: any[] = [];
  const send = (message: object, data = ''): void => {
    const bytes = Buffer.from(`${JSON.stringify(message)}\n${data}`);
    for (let at = 0; at <= bytes.length; at += FRAME_BYTES) socket.send(bytes.subarray(at, at + FRAME_BYTES));
  };
  sockets.on('connection', (opened) => {
    socket = opened.on('error', () => opened.terminate());
    opened.on('message', (post: Buffer) =>
      heard.push(...JSON.parse(String(post)).pieces.map(({ text }: { text: string }) => JSON.parse(text))),
    );
    send({ type: 'open', stream: 'stream', record: 'record', received: 0, version: '0' });
    send({ type: 'state', state });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const client of sockets.clients) client.terminate();
    server.close();
  });
  const home = scratchFolder();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  writeFileSync(
    join(home, 'instance.json'),
    JSON.stringify({ url, key: url, pid: process.pid, contract: CONTRACT }),
  );
  return { home, url, heard, send, socket: () => socket };
}
