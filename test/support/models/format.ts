// What the server needs of a wire format.
import type { Message, ModelRequest } from './script';

interface ToolCall {
  tool: string;
  input: object;
  /** The MCP server that has the tool. Each CLI joins the two names in its own way. */
  server?: string;
  /** The group of Codex's own tools that has it. */
  namespace?: string;
}

/** Writes one response. */
export interface Writer {
  text(pieces: string[]): void;
  think(text: string): void;
  call(call: ToolCall): void;
  end(): void;
}

export interface Format {
  name: ModelRequest['format'];
  /** Matches the paths that ask the model for a response. */
  path: RegExp;
  messages(body: any): Message[];
  /** Starts a streamed response. */
  open(send: (data: object, event?: string) => void, body: any): Writer;
  /** The body for a request that asked for no stream. */
  whole(text: string, body: any): object;
  error(status: number, message: string): object;
}

/** The text in a string, or in a list of content blocks. */
export function textOf(content: string | { text?: string }[] | undefined): string {
  return typeof content === 'string' ? content : (content ?? []).flatMap(({ text }) => text ?? []).join('\n');
}
