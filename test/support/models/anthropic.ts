// Anthropic's Messages API, as Claude Code, Copilot CLI and OpenCode use it.
import { randomUUID } from 'node:crypto';
import { type Format, textOf } from './format';
import type { Message } from './script';

const USAGE = { input_tokens: 10, output_tokens: 10 };
const ERRORS: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function fromBlock(role: 'user' | 'assistant' | 'system', block: any): Message[] {
  if (block.type === 'tool_use') return [{ role: 'call', text: block.name }];
  if (block.type === 'tool_result') return [{ role: 'result', text: textOf(block.content) }];
  // The system's messages list skills and tools, whose names could pass for markers.
  return block.type === 'text' && role !== 'system' ? [{ role, text: block.text }] : [];
}

function message(model: string, content: object[], stop_reason: string | null): object {
  const id = `msg_${randomUUID()}`;
  return { id, type: 'message', role: 'assistant', model, content, stop_reason, usage: USAGE };
}

export const anthropic: Format = {
  name: 'anthropic',
  path: /^\/v1\/messages$/,
  messages: (body) =>
    body.messages.flatMap(({ role, content }: any) =>
      (typeof content === 'string' ? [{ type: 'text', text: content }] : content).flatMap((block: any) =>
        fromBlock(role, block),
      ),
    ),
  whole: (text, body) => message(body.model, [{ type: 'text', text }], 'end_turn'),
  error: (status, text) => ({ type: 'error', error: { type: ERRORS[status] ?? 'api_error', message: text } }),

  open(send, body) {
    const emit = (type: string, fields: object = {}) => send({ type, ...fields }, type);
    let index = 0;
    let stop_reason = 'end_turn';
    const block = (content_block: object, deltas: object[]) => {
      emit('content_block_start', { index, content_block });
      for (const delta of deltas) emit('content_block_delta', { index, delta });
      emit('content_block_stop', { index: index++ });
    };
    emit('message_start', { message: message(body.model, [], null) });
    return {
      text: (pieces) =>
        block(
          { type: 'text', text: '' },
          pieces.map((text) => ({ type: 'text_delta', text })),
        ),
      think: (thinking) =>
        block({ type: 'thinking', thinking: '', signature: '' }, [
          { type: 'thinking_delta', thinking },
          { type: 'signature_delta', signature: 'c2NyaXB0ZWQ=' },
        ]),
      call({ tool, input, server }) {
        stop_reason = 'tool_use';
        // Claude Code does not list its MCP tools.
        const listed = body.tools.find(({ name }: any) => name.replace('-', '_') === `${server}_${tool}`);
        const name = server ? (listed?.name ?? `mcp__${server}__${tool}`) : tool;
        block({ type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name, input: {} }, [
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]);
      },
      end() {
        emit('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: USAGE });
        emit('message_stop');
      },
    };
  },
};
