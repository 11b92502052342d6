// The Gemini API, as Gemini CLI uses it.
import type { Format } from './format';
import type { Message } from './script';

const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 };

function fromPart(role: string, { functionCall, functionResponse, text, thought }: any): Message[] {
  if (functionCall) return [{ role: 'call', text: functionCall.name }];
  if (functionResponse) {
    const { output, error } = functionResponse.response;
    return [{ role: 'result', text: output ?? error ?? JSON.stringify(functionResponse.response) }];
  }
  return text && !thought ? [{ role: role === 'model' ? 'assistant' : 'user', text }] : [];
}

function chunk(part: object, finishReason?: 'STOP'): object {
  return {
    candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason }],
    usageMetadata,
  };
}

export const gemini: Format = {
  name: 'gemini',
  path: /:(streamGenerateContent|generateContent)$/,
  messages: (body) =>
    body.contents.flatMap(({ role, parts }: any) => parts.flatMap((part: any) => fromPart(role, part))),
  whole: (text) => chunk({ text }, 'STOP'),
  error: (code, message) => ({ error: { code, message } }),

  open: (send) => ({
    text: (pieces) => pieces.forEach((text) => send(chunk({ text }))),
    think: (text) => send(chunk({ text, thought: true })),
    call: ({ tool, input, server }) =>
      send(chunk({ functionCall: { name: server ? `mcp_${server}_${tool}` : tool, args: input } })),
    end: () => send(chunk({ text: '' }, 'STOP')),
  }),
};
