// The API's answers, as text for a model: what happened, what to do next, and then the output.
import type { RunResult, RunState } from '@shared/api/commands';
import { KIB } from '@shared/limits';
import { writeRunAnswer } from '@shared/run-answer';

/** About 4,000 tokens: a long build log must not crowd out the rest of a conversation. */
export const ANSWER_BYTES = 16 * KIB;
/** The start says what the output is. The end, which gets the rest, says what went wrong. */
const FIRST_BYTES = 4 * KIB;

const WAIT_UNTIL_READY = 'Nothing was typed. Call wait with until="ready", then try again.';

const NEXT_STEPS: Record<RunState, string> = {
  done: '',
  running: 'It is still running. Call wait to go on waiting, or input with keys ["ctrl+c"] to stop it.',
  needs_input:
    'It is waiting for input. Answer with input, then call wait. screen shows a full-screen program.',
  needs_secret:
    'It wants a password, and the person has been asked to type it. Do not ask for it or type one: call wait.',
  busy: 'Something else is running, so nothing was typed. Call wait, look with screen, or answer it with input.',
  draft: `There is unfinished text at the prompt, which may be the person's. ${WAIT_UNTIL_READY}`,
  human_typing: `The person is typing in this shell. ${WAIT_UNTIL_READY}`,
  human_in_control: `The person has taken over this shell. ${WAIT_UNTIL_READY}`,
  unintegrated:
    'Exit codes cannot be seen in this shell. Type with input and use wait with until="pattern" or "quiet".',
  exited: 'The shell has ended. The next run starts a fresh one.',
  ready: 'run will be accepted now.',
  matched: '',
  quiet: '',
};

/** `rest` says how to get what is left out. */
export function clip(text: string, rest: string): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= ANSWER_BYTES) return text;
  const first = bytes.toString('utf8', 0, FIRST_BYTES).replace(/\n[^\n]{0,200}$|\ufffd$/, '');
  const last = bytes
    .toString('utf8', bytes.length - ANSWER_BYTES + FIRST_BYTES)
    .replace(/^[^\n]{0,200}\n|^\ufffd+/, '');
  return `${first}\n[… left out; ${rest} …]\n${last}`;
}

/** `pane` is there when the shell is not the agent's own. */
export function describeResult(result: RunResult, pane?: string): string {
  const { state, output, offset = 0, notes = [] } = result;
  const next = pane && state === 'exited' ? "That pane's process has ended." : NEXT_STEPS[state];
  const advice = [next, ...notes.map((note) => `Note: ${note}`)];
  return writeRunAnswer(result, advice, clip(output, `call read with since=${offset} for all of it`));
}
