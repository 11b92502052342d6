// A call of one of Tandem's own MCP tools as a card, whichever agent made it.
import { upperFirst } from 'es-toolkit';
import type { RunState } from '@shared/api/commands';
import { lookUp } from '@shared/look-up';
import { readRunAnswer } from '@shared/run-answer';
import type { ToolCall } from '@shared/transcript';

export type Card = Partial<ToolCall> & { title: string };
type Input = Record<string, unknown>;

const text = (value: unknown): string => (typeof value === 'string' ? value : '');
const place = ({ pane }: Input): string => (text(pane) ? `pane ${text(pane)}` : 'the shared shell');

const TOOLS: Record<string, { kind: ToolCall['kind']; title(input: Input): string }> = {
  run: { kind: 'command', title: ({ command }) => text(command) || 'Run a command' },
  wait: { kind: 'other', title: (input) => `Wait on ${place(input)}` },
  input: { kind: 'other', title: (input) => `Type in ${place(input)}` },
  read: { kind: 'read', title: (input) => `Read ${place(input)}` },
  screen: { kind: 'read', title: (input) => `Look at ${place(input)}` },
  connect: {
    kind: 'other',
    title: ({ connection }) => (text(connection) ? `Connect to ${text(connection)}` : 'List the connections'),
  },
  list_panes: { kind: 'read', title: () => 'List the panes' },
  commands: { kind: 'read', title: (input) => `Read the commands of ${place(input)}` },
  open_pane: {
    kind: 'other',
    title: ({ title, provider }) => ['Open a pane', text(title) || text(provider)].filter(Boolean).join(': '),
  },
  list_services: { kind: 'read', title: () => 'List the services' },
  read_service: { kind: 'read', title: ({ name }) => `Read the service ${text(name)}` },
  control_service: {
    kind: 'other',
    title: ({ name, action }) => `${upperFirst(text(action))} the service ${text(name)}`,
  },
  wait_for_pane: { kind: 'other', title: (input) => `Wait for ${place(input)}` },
  close_pane: { kind: 'other', title: (input) => `Close ${place(input)}` },
  start_job: {
    kind: 'other',
    title: ({ cmd }) => `Start a job: ${text(cmd).trim().split('\n', 1).join('')}`,
  },
  wait_for_job: { kind: 'other', title: () => 'Wait for a job' },
  read_job: { kind: 'read', title: () => "Read a job's output" },
  write_job: { kind: 'other', title: () => 'Write to a job' },
  stop_job: { kind: 'other', title: () => 'Stop a job' },
};

/** What the person should know of a `run` or `wait` that came back before its command ended. */
const UNFINISHED: Partial<Record<RunState, string>> = {
  running: 'Still running.',
  needs_input: 'Waiting for input.',
  needs_secret: 'Waiting for you to type a password.',
  exited: 'The shell has ended.',
};
const NOT_RUN: Partial<Record<RunState, string>> = {
  busy: 'Not run: something else was running.',
  draft: 'Not run: there was unfinished text at the prompt.',
  human_typing: 'Not run: you were typing.',
  human_in_control: 'Not run: you had taken over the shell.',
  unintegrated: 'Not run: exit codes cannot be seen in this shell.',
};

function outcome(result: string, ran: boolean): Partial<ToolCall> {
  const answer = readRunAnswer(result);
  if (!answer) return { output: result };
  const { state = 'done', exit_code, output: printed } = answer;
  const refusal = ran ? NOT_RUN[state] : undefined;
  const note = refusal ?? UNFINISHED[state];
  const failed = Boolean(exit_code) || state === 'exited';
  const unfinished = state in UNFINISHED || state in NOT_RUN;
  const untold = ran && exit_code === undefined && 'unknown';
  const status = refusal ? 'not_run' : failed ? 'failed' : unfinished ? 'unfinished' : untold;
  return {
    output: note ? `${printed.trimEnd()}\n[${note}]`.trimStart() : printed,
    exit_code,
    ...(status && { status }),
  };
}

/**
 * `name` has no server prefix; there is no card if Tandem has no such tool. With a `result`, the card has a `status`
 * only if the call returned normally and yet its command failed, has not ended, gave no exit code or was not run.
 */
export function tandemTool(name: string, input: Input, result?: string): Card | undefined {
  const tool = lookUp(TOOLS, name);
  if (!tool) return undefined;
  const ran = name === 'run';
  const waited = ran || name === 'wait';
  const { pane, ...rest } = input;
  return {
    title: tool.title(input),
    kind: tool.kind,
    shared: (pane === undefined && (waited || ['input', 'read', 'screen'].includes(name))) || undefined,
    command: ran ? text(input.command) : undefined,
    input: (ran ? pane !== undefined : Object.keys(rest).length > 0)
      ? JSON.stringify(ran ? { pane } : input, null, 2)
      : undefined,
    ...(result !== undefined && (waited ? outcome(result, ran) : { output: result })),
  };
}
