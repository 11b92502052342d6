// What the script can do in one turn: speak, plan, edit with permission, and use the shared shell through MCP.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {import('./peer.js').Peer} Peer */
/** @typedef {{ state?: string, passed: boolean }} Outcome */

/** About as fast as a model writes. */
const WORD_MS = Number(process.env.TANDEM_DEMO_WORD_MS ?? 45);
/** The states in which `run` typed nothing, because the shell was in use. */
const IN_USE = ['busy', 'draft', 'human_typing', 'human_in_control'];
/** The states in which a command has not ended. */
const UNDER_WAY = ['running', 'needs_input', 'needs_secret'];

export class Turn {
  #client;
  #tandem;
  #sessionId;
  #signal;

  /** @param {Peer} client @param {Peer} tandem @param {string} sessionId @param {AbortSignal} signal */
  constructor(client, tandem, sessionId, signal) {
    this.#client = client;
    this.#tandem = tandem;
    this.#sessionId = sessionId;
    this.#signal = signal;
  }

  /** @param {string} text */
  async say(text) {
    const messageId = randomUUID();
    for (const word of text.split(/(?<= )/)) {
      this.#update('agent_message_chunk', { messageId, content: { type: 'text', text: word } });
      await sleep(WORD_MS, undefined, { signal: this.#signal });
    }
  }

  /** @param {string[]} steps @param {number} done */
  plan(steps, done) {
    const entries = steps.map((content, index) => ({
      content,
      priority: 'medium',
      status: index < done ? 'completed' : index === done ? 'in_progress' : 'pending',
    }));
    this.#update('plan', { entries });
  }

  /** @param {string} file @param {string} from @param {string} to @returns {Promise<boolean>} whether it was allowed */
  async edit(file, from, to) {
    const path = resolve(file);
    const oldText = readFileSync(path, 'utf8');
    const toolCallId = randomUUID();
    const content = [{ type: 'diff', path, oldText, newText: oldText.replace(from, to) }];
    const toolCall = { toolCallId, title: `Edit ${file}`, kind: 'edit', status: 'pending', content };
    const options = [
      { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
      { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
    ];
    this.#update('tool_call', toolCall);
    const asked = { sessionId: this.#sessionId, toolCall, options };
    /** @type {{ outcome: { optionId?: string } }} */
    const { outcome } = await this.#client.request('session/request_permission', asked, this.#signal);
    const allowed = outcome.optionId === 'allow';
    if (allowed) writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
    this.#update('tool_call_update', { toolCallId, status: allowed ? 'completed' : 'failed' });
    return allowed;
  }

  /** Changes a file without asking. @param {string} file @param {(text: string) => string} change */
  write(file, change) {
    const path = resolve(file);
    const oldText = existsSync(path) ? readFileSync(path, 'utf8') : '';
    const newText = change(oldText);
    writeFileSync(path, newText);
    const content = [{ type: 'diff', path, oldText, newText }];
    this.#update('tool_call', {
      toolCallId: randomUUID(),
      title: `Edit ${file}`,
      kind: 'edit',
      status: 'completed',
      content,
    });
  }

  /** @param {string} command @returns {Promise<Outcome>} */
  async run(command) {
    for (;;) {
      const outcome = await this.#call('run', { command });
      if (!IN_USE.includes(outcome.state ?? '')) return outcome;
      await this.say('The shell is in use, and you come first. I will wait until its prompt is free.');
      await this.#wait('ready', [...IN_USE, ...UNDER_WAY]);
    }
  }

  /** Waits for the last command to end. */
  finish() {
    return this.#wait('done', UNDER_WAY);
  }

  /** @param {string} until @param {string[]} notYet @returns {Promise<Outcome>} */
  async #wait(until, notYet) {
    const toolCallId = randomUUID();
    for (;;) {
      const outcome = await this.#call('wait', { until }, toolCallId, notYet);
      if (!notYet.includes(outcome.state ?? '')) return outcome;
    }
  }

  /**
   * Calls one of Tandem's tools, and shows the call. It stays open in any state that is `notYet`.
   * @param {string} name @param {object} input @param {string} toolCallId @param {string[]} notYet
   * @returns {Promise<Outcome>}
   */
  async #call(name, input, toolCallId = randomUUID(), notYet = []) {
    this.#update('tool_call', {
      toolCallId,
      title: `mcp__tandem__${name}`,
      status: 'in_progress',
      rawInput: input,
    });
    /** @type {{ content: [{ text: string }], isError?: boolean }} */
    const { content, isError } = await this.#tandem.request(
      'tools/call',
      { name, arguments: input },
      this.#signal,
    );
    const [block] = content;
    const [, state, code] = /^state: (\w+)(?:, exit_code: (\d+))?/m.exec(block.text) ?? [];
    const result = {
      status: isError ? 'failed' : 'completed',
      content: [{ type: 'content', content: block }],
    };
    if (!notYet.includes(state ?? '')) this.#update('tool_call_update', { toolCallId, ...result });
    return { state, passed: code === '0' };
  }

  /** @param {string} sessionUpdate @param {object} fields */
  #update(sessionUpdate, fields) {
    this.#client.notify('session/update', {
      sessionId: this.#sessionId,
      update: { sessionUpdate, ...fields },
    });
  }
}
