// A stand-in agent, for ACP and for Claude Code's protocol. Given a message that is a JSON array, it prints each item
// as a line. Then it ends the turn.
import { createInterface } from 'node:readline';

const print = (message) => console.log(typeof message === 'string' ? message : JSON.stringify(message));

function replay(text, id) {
  if (!text.startsWith('[')) return;
  for (const line of JSON.parse(text)) print(line?.id === 'the prompt' ? { ...line, id } : line);
}

function acp({ id, method, params }) {
  if (method === undefined || id === undefined) return;
  if (method === 'session/prompt') replay(params.prompt.at(-1).text, id);
  print({
    jsonrpc: '2.0',
    id,
    result: {
      protocolVersion: 1,
      sessionId: 'only',
      stopReason: 'end_turn',
      agentCapabilities: { loadSession: true },
    },
  });
}

function claude({ type, request_id, message }) {
  if (type === 'control_request')
    print({ type: 'control_response', response: { request_id, response: { commands: [] } } });
  if (type !== 'user') return;
  replay(typeof message.content === 'string' ? message.content : message.content.at(-1).text);
  print({ type: 'result', is_error: false });
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const message = JSON.parse(line);
  (message.jsonrpc ? acp : claude)(message);
});
