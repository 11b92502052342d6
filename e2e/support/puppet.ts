// An ACP agent that says exactly what it is told to, when it is told. Its process only joins its standard streams to
// a loopback socket, and this end speaks the protocol.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';

export interface Turn {
  /** The text of what it was sent. */
  prompt: string;
  update(update: object): void;
  say(text: string): void;
  /** Asks permission for a tool call, and does not wait for the answer. */
  ask(toolCall: object): void;
  end(): void;
  /** Its request fails, as when the model refuses. */
  fail(): void;
  /** Its process ends in the middle of the turn. */
  crash(): void;
}

/** Only bounds a hang. */
const GIVE_UP_MS = 40_000;

const ANSWERS: Record<string, object> = {
  initialize: { protocolVersion: 1, agentCapabilities: {} },
  'session/new': { sessionId: 'puppet' },
};

export async function startPuppet() {
  const turns: Turn[] = [];
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    const send = (message: object) =>
      void socket.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const update = (change: object) =>
      send({ method: 'session/update', params: { sessionId: 'puppet', update: change } });
    const lines = createInterface(socket).on('error', () => socket.destroy());
    lines.on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      if (id === undefined || !method) return;
      if (method !== 'session/prompt') return send({ id, result: ANSWERS[method] ?? {} });
      turns.push({
        prompt: params.prompt.map(({ text }: { text?: string }) => text).join(''),
        update,
        say: (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
        ask(toolCall) {
          const options = [
            { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
            { optionId: 'no', name: 'Deny', kind: 'reject_once' },
          ];
          send({
            id: 'ask',
            method: 'session/request_permission',
            params: { sessionId: 'puppet', toolCall, options },
          });
        },
        end: () => send({ id, result: { stopReason: 'end_turn' } }),
        fail: () => send({ id, error: { code: -32603, message: 'The model refused.' } }),
        crash: () => void socket.end(),
      });
      server.emit('turn');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    /** For the `agents.acp` setting. */
    command: ['bash', '-c', `exec 3<>/dev/tcp/127.0.0.1/${port} 4<&0; cat <&4 >&3 2>&3 & cat <&3; kill $!`],
    /** Waits for the next message from any pane. */
    async turn(): Promise<Turn> {
      if (turns.length === 0) await once(server, 'turn', { signal: AbortSignal.timeout(GIVE_UP_MS) });
      return turns.shift()!;
    },
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
