// What a scripted model does, whatever the wire format. A script keeps no state: how far it has got is read from
// the conversation in each request, so retries, subagents and resumed conversations cannot put it out of step.

export type Step =
  /** Each string is streamed as one piece. */
  | { text: string | string[] }
  | { think: string }
  /** Ends the response. The steps after it answer the request that brings the tool's result. */
  | { tool: string; input: object; server?: string; namespace?: string }
  | { pause: Pause }
  /** An HTTP status. It must come before anything is streamed. */
  | { fail: number; message?: string };

/** A function is given the last tool result. If it calls a tool, it must do so whatever that result is. */
export type ScriptStep = Step | ((result: string) => Step);

export interface Message {
  role: 'user' | 'assistant' | 'call' | 'result';
  text: string;
}

export interface ModelRequest {
  format: 'anthropic' | 'gemini' | 'openai';
  path: string;
  headers: Record<string, string | string[] | undefined>;
  body: any;
  messages: Message[];
  /** It offers no tools, so it is the CLI's own business, such as naming the conversation. No script answers it. */
  aside: boolean;
}

/** Holds a response until the test releases it. */
export class Pause {
  /** A response has got this far. */
  reached = false;
  release!: () => void;
  readonly released = new Promise<void>((resolve) => (this.release = resolve));
}

export const UNSCRIPTED = 'Nothing is scripted for that.';

/** The steps of the response to a conversation. The latest marker in a user's message chooses the script. */
export function nextSteps(scripts: Map<string, ScriptStep[]>, messages: Message[]): Step[] {
  const markerIn = ({ role, text }: Message) =>
    role === 'user' ? [...scripts.keys()].findLast((marker) => text.includes(marker)) : undefined;
  const start = messages.findLastIndex(markerIn);
  const since = messages.slice(start + 1);
  const turnEnded = since.findLast(({ role }) => role !== 'user')?.role === 'assistant';
  if (start < 0 || turnEnded) return [{ text: UNSCRIPTED }];

  const results = since.filter(({ role }) => role === 'result').map(({ text }) => text);
  const steps: Step[] = [];
  let calls = 0;
  for (const entry of scripts.get(markerIn(messages[start]!)!)!) {
    const step = typeof entry === 'function' ? entry(results[calls - 1] ?? '') : entry;
    if (calls === results.length) steps.push(step);
    if ('tool' in step && ++calls > results.length) break;
  }
  return steps.length > 0 ? steps : [{ text: UNSCRIPTED }];
}
