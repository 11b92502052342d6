// A stand-in ACP agent that misbehaves on request, in the ways that the real ones cannot be made to.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const write = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (fields) => write({ method: 'session/update', params: { sessionId: 'only', update: fields } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
let resumed = false;
let held;

const TURNS = {
  hold(id) {
    held = id;
    update({ sessionUpdate: 'tool_call', toolCallId: `held ${id}`, title: 'Holding', status: 'in_progress' });
  },
  garbage(id) {
    held = id;
    delete TURNS.garbage;
    console.log('<html>Bad gateway</html>');
  },
  serve(id) {
    spawn('sh', ['-c', 'sleep 600; true'], { detached: true, stdio: 'ignore' });
    update({ sessionUpdate: 'tool_call', toolCallId: 'serve', title: 'Serve', kind: 'execute' });
    write({ id, result: { stopReason: 'end_turn' } });
  },
  crash() {
    console.error('\x1b[31mOut of cheese\x1b[0m');
    process.exit(3);
  },
  detach(id) {
    say(`${process.pid} ${spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).pid}`);
    write({ id, result: { stopReason: 'end_turn' } });
  },
};

console.log('A banner that is not JSON');
createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'initialize')
    write({
      id,
      result: {
        protocolVersion: 1,
        agentCapabilities: { loadSession: true, promptCapabilities: { image: true } },
      },
    });
  if (method === 'session/new') write({ id, result: { sessionId: 'only' } });
  if (method === 'session/load') {
    resumed = true;
    write({ id, result: {} });
  }
  if (method === 'session/cancel') write({ id: held, result: { stopReason: 'cancelled' } });
  if (method !== 'session/prompt') return;
  const { text } = params.prompt.at(-1);
  // Each fault happens once, so that Retry can succeed.
  if (Object.hasOwn(TURNS, text) && !resumed) return TURNS[text](id);
  say(`${resumed ? 'Resumed' : 'Heard'} ${text}`);
  write({ id, result: { stopReason: 'end_turn' } });
});
