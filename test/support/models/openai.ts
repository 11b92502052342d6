// OpenAI's Responses API, as Codex uses it.
import { randomUUID } from 'node:crypto';
import { type Format, textOf } from './format';
import type { Message } from './script';

const usage = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };

function fromItem({ type = 'message', role, content, name, output }: any): Message[] {
  if (type === 'function_call') return [{ role: 'call', text: name }];
  if (type === 'function_call_output') return [{ role: 'result', text: textOf(output) }];
  return type === 'message' && ['user', 'assistant'].includes(role) ? [{ role, text: textOf(content) }] : [];
}

function message(text: string): object {
  return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
}

export const openai: Format = {
  name: 'openai',
  path: /^\/v1\/responses$/,
  messages: (body) => body.input.flatMap(fromItem),
  whole: (text) => ({ id: `resp_${randomUUID()}`, status: 'completed', output: [message(text)], usage }),
  error: (_status, text) => ({ error: { type: 'invalid_request_error', message: text } }),

  open(send) {
    const emit = (type: string, fields: object) =>
      send({ type: `response.${type}`, ...fields }, `response.${type}`);
    const id = `resp_${randomUUID()}`;
    let output_index = 0;
    const item = (empty: object, whole: object, deltas: string[] = []) => {
      const item_id = `item_${randomUUID()}`;
      emit('output_item.added', { output_index, item: { id: item_id, ...empty } });
      for (const delta of deltas)
        emit('output_text.delta', { output_index, item_id, content_index: 0, delta });
      emit('output_item.done', { output_index: output_index++, item: { id: item_id, ...whole } });
    };
    emit('created', { response: { id } });
    return {
      text: (pieces) => item(message(''), message(pieces.join('')), pieces),
      think: (text) =>
        item(
          { type: 'reasoning', summary: [] },
          { type: 'reasoning', summary: [{ type: 'summary_text', text }] },
        ),
      call({ tool, input, server, namespace = server && `mcp__${server}` }) {
        const call = { type: 'function_call', call_id: `call_${randomUUID()}`, namespace, name: tool };
        item({ ...call, arguments: '' }, { ...call, arguments: JSON.stringify(input) });
      },
      end: () => emit('completed', { response: { id, status: 'completed', usage } }),
    };
  },
};
