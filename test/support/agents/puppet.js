// An agent that says what it is told to. `puppet.js LOG ANSWERS`: what it hears goes to LOG, and ANSWERS has, for each
// method, the messages to send, of which one with no method is the answer. A prompt's text is such a list too,
// and any other text ends the turn at once.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [log, answers] = process.argv.slice(2);
let heardAnswer = () => {};

async function play(id, messages) {
  for (const { unawaited, ...message } of messages) {
    console.log(JSON.stringify({ jsonrpc: '2.0', ...(!message.method && { id }), ...message }));
    if (message.id && !unawaited) await new Promise((resolve) => (heardAnswer = resolve));
  }
}

createInterface({ input: process.stdin }).on('line', (line) => {
  appendFileSync(log, `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (!method) heardAnswer();
  else if (method === 'session/prompt') {
    const [{ text }] = params.prompt;
    void play(id, text.startsWith('[') ? JSON.parse(text) : [{ result: { stopReason: 'end_turn' } }]);
  } else void play(id, JSON.parse(answers)[method] ?? []);
});
