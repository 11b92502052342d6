// Tool instances' WebSockets. Each is a private shell, and neither outlasts the other.
import { type RawData, type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { Cells } from '@shared/api/declare';
import type { ToolInstance } from '@shared/api/tool-instances';
import { parseConnection } from '@shared/connection';
import { messageOf, RequestError } from '@shared/errors';
import { parseJson } from '@shared/json';
import { BODY_BYTES, KIB } from '@shared/limits';
import { DEFAULT_PANE_SIZE, type Size } from '@shared/size';
import { REVOKED, type ToolMessage } from '@shared/tool-terminal';
import type { Caller } from '../../access/credentials';
import type { Permit } from '../../access/permit';
import { encodeKey } from '../../terminal/input/keys';
import type { Uses } from '../services';
import type { Upgrade } from './server';
import { admitStream } from './streams';

/** A socket that has not answered one ping by the next is taken for lost. */
const PING_MS = 20_000;
/** Output that may wait in a socket before the shell is held back. */
const BUFFERED_BYTES = 256 * KIB;
/** Close codes. */
const [NORMAL, REFUSED] = [1000, 1008];

const Request = z.discriminatedUnion('type', [
  z.object({ type: z.literal('resize'), cols: Cells, rows: Cells }),
  z.object({ type: z.literal('key'), key: z.string().max(40) }),
]);

function keepAlive(socket: WebSocket): void {
  let heard = true;
  const timer = setInterval(() => {
    if (!heard) return socket.terminate();
    heard = false;
    socket.ping();
  }, PING_MS);
  socket.on('pong', () => (heard = true)).on('close', () => clearInterval(timer));
}

function serve(
  services: Uses<'privateShells'>,
  socket: WebSocket,
  instance: ToolInstance,
  size: Size,
  permit: Permit,
): void {
  const tell = (message: ToolMessage): void => socket.send(JSON.stringify(message));
  const fail = (error: unknown): void => {
    // Only a device's credential can stop being valid while its socket is open.
    const revoked = error instanceof RequestError && error.status === 401;
    tell({
      type: 'status',
      status: 'error',
      ...(revoked ? { message: REVOKED, revoked } : { message: messageOf(error) }),
    });
    socket.close(REFUSED);
  };
  socket.on('error', () => socket.terminate());
  keepAlive(socket);
  try {
    const connection = parseConnection(instance.connection);
    const shell = services.privateShells.open({ size, remote: connection && { connection, cwd: undefined } });
    let connected = false;
    const announce = (): void => {
      if (connected || shell.state.connecting || !shell.running) return;
      connected = true;
      tell({ type: 'status', status: 'connected' });
    };
    shell.changed.on(announce);
    announce();

    const feed = shell.output.openFeed(
      {
        get ready() {
          return socket.bufferedAmount < BUFFERED_BYTES;
        },
        // It is sent every byte from the first, and so needs no snapshot.
        send(event) {
          if (event.type === 'append' && connected) socket.send(event.data, () => feed.pump());
          if (event.type !== 'exit') return;
          const [status, message] = [
            connected ? 'exited' : 'error',
            shell.state.disconnected ?? undefined,
          ] as const;
          tell({ type: 'status', status, message, ...(connected && { exit_code: event.exit_code }) });
          socket.close(NORMAL);
        },
        end: () => socket.readyState === socket.OPEN && socket.terminate(),
      },
      { resumeFrom: 0, raw: true },
    );
    const stopWatching = permit.whenLost((refusal) => {
      fail(refusal);
      void services.privateShells.close(shell);
    });
    socket.on('close', () => {
      stopWatching();
      void services.privateShells.close(shell);
    });
    const type = (text: string, encoding: 'utf8' | 'latin1'): void => {
      const reason = shell.type(text, 'human', encoding);
      if (reason) tell({ type: 'refused', reason });
    };
    socket.on('message', (data: RawData, binary) => {
      const bytes = data as Buffer;
      if (binary) return type(bytes.toString('latin1'), 'latin1');
      const request = Request.safeParse(parseJson(bytes.toString())).data;
      if (request?.type === 'resize') shell.sizing.request({ cols: request.cols, rows: request.rows });
      if (request?.type !== 'key') return;
      try {
        type(encodeKey(request.key, shell.running && shell.output.screen.modes.applicationCursor), 'utf8');
      } catch (error) {
        tell({ type: 'invalid', message: messageOf(error) });
      }
    });
  } catch (error) {
    fail(error);
  }
}

const server = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: BODY_BYTES });

/** Throws, before the upgrade, if the caller may not open this tool instance. */
export function serveTool(
  services: Uses<'privateShells' | 'quotas' | 'rights' | 'toolInstances'>,
  caller: Caller,
  [request, connection, head]: Upgrade,
): void {
  const [path = '', query] = (request.url ?? '').split('?');
  const [, id] = /^\/ws\/tool-instances\/([^/]+)\/terminal$/.exec(path) ?? [];
  if (!id) throw new RequestError(404, `There is no WebSocket at ${path}.`);
  const permit = services.rights.permit();
  const instance = permit.require('tool instance', () => services.toolInstances.get(caller, id));
  admitStream(connection, caller, services.quotas);
  const asked = new URLSearchParams(query);
  const cells = (name: keyof Size): number =>
    Cells.safeParse(Number(asked.get(name))).data ?? DEFAULT_PANE_SIZE[name];
  server.handleUpgrade(request, connection, head, (socket) =>
    serve(services, socket, instance, { cols: cells('cols'), rows: cells('rows') }, permit),
  );
}
