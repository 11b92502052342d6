// The demo's agent: a script, with no model behind it. It joins Tandem as any other would, by the `agents.acp` setting.
import { spawn } from 'node:child_process';
import { Peer } from './peer.js';
import { answer } from './story.js';
import { Turn } from './turn.js';

/** @typedef {{ command: string, args: string[], env: { name: string, value: string }[] }} Server */

const sessionId = 'demo';
/** @type {Peer} */
let tandem;
let turn = new AbortController();

/** @param {{ mcpServers: [Server] }} params */
async function open({ mcpServers: [{ command, args, env }] }) {
  const server = spawn(command, args, {
    env: { ...process.env, ...Object.fromEntries(env.map(({ name, value }) => [name, value])) },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  tandem = new Peer(server.stdout, server.stdin);
  const clientInfo = { name: 'Scripted demo', version: '1' };
  await tandem.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  tandem.notify('notifications/initialized', {});
  const availableCommands = [{ name: 'again', description: 'Put the bug back and play the demo again' }];
  const update = { sessionUpdate: 'available_commands_update', availableCommands };
  client.notify('session/update', { sessionId, update });
  return { sessionId, models: { currentModelId: 'a script, not a model' } };
}

/** @param {{ prompt: { text?: string }[] }} params */
async function prompt(params) {
  turn = new AbortController();
  const { signal } = turn;
  try {
    await answer(
      params.prompt.map(({ text }) => text ?? '').join(''),
      new Turn(client, tandem, sessionId, signal),
    );
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return { stopReason: signal.aborted ? 'cancelled' : 'end_turn' };
}

const client = new Peer(process.stdin, process.stdout, {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { sessionCapabilities: { resume: {} } } }),
  'session/new': open,
  'session/resume': open,
  'session/prompt': prompt,
  'session/cancel': () => turn.abort(),
});
process.stdin.on('end', () => process.exit());
