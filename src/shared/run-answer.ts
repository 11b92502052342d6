// How the result of `run` or `wait` travels from the MCP server to its card. The way leads through the agent's own
// program, which passes on only text and does not tell the server which call it serves. So the facts go in a line of
// fields, `state: done, exit_code: 0, cwd: /src`, which is written and read here alone. No sentence is ever read.
import { type RunResult, RunState } from './api/commands';

type Facts = Pick<RunResult, 'state' | 'exit_code' | 'cwd' | 'foreground'>;

const FACTS = /^state: (\w+)(?:, exit_code: (-?\d{1,10})\b)?/m;
const BEFORE_OUTPUT = '\n\n';

/** `advice` is for the agent, a line each. */
export function writeRunAnswer(facts: Facts, advice: readonly string[], output: string): string {
  const { state, exit_code, cwd, foreground } = facts;
  const fields = Object.entries({ state, exit_code, cwd, foreground }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value}`,
  );
  // A folder's name may hold an empty line, which would be taken for the start of the output.
  const head = [fields.join(', '), ...advice].filter(Boolean).join('\n').replaceAll(/\n+/g, '\n').trimEnd();
  return output === '' ? head : head + BEFORE_OUTPUT + output;
}

/**
 * Lines of news may come before the facts. Nothing if the text has none, as when the call failed. A state that this
 * version does not know is left out.
 */
export function readRunAnswer(text: string): (Partial<Facts> & { output: string }) | undefined {
  const [head = ''] = text.split(BEFORE_OUTPUT, 1);
  const [facts, state, code] = FACTS.exec(head) ?? [];
  if (!facts) return undefined;
  return {
    state: RunState.safeParse(state).data,
    exit_code: code === undefined ? undefined : Number(code),
    output: text.slice(head.length + BEFORE_OUTPUT.length),
  };
}
