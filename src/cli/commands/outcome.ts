// A `run` or `wait`, as a command's output, message and exit code.
import type { RunResult, RunState } from '@shared/api/commands';
import { print, printable, type Printing } from '../print';

/** As in timeout(1) and env(1), and seldom any other command's own code. */
export const TIMED_OUT = 124;
export const NO_RESULT = 125;

const NOT_TYPED = 'so nothing was typed. `tandem wait --until ready` waits for the shell';

const PROBLEMS: Partial<Record<RunState, string>> = {
  running: 'The time ran out, and the command goes on. `tandem wait` picks it up',
  needs_input: 'The command is waiting for input. `tandem send` answers it, and `tandem wait` picks it up',
  needs_secret: 'The command is waiting for a password',
  busy: `Something else is running there, ${NOT_TYPED}`,
  draft: `There is unfinished text at the prompt, ${NOT_TYPED}`,
  human_typing: `The person is typing there, ${NOT_TYPED}`,
  human_in_control: `The person has taken over that shell, ${NOT_TYPED}`,
  unintegrated: 'Exit codes cannot be seen in that shell. Use `tandem send`, and `tandem wait --pattern`',
};

/** What keeps a result from being the command's own. */
function problemOf({ state, exit_code, offset }: RunResult, wanted: string | undefined): string | undefined {
  if (state !== 'done' && state !== 'exited') return PROBLEMS[state];
  if (state === 'exited' && exit_code === undefined) return 'The pane was closed, or its shell replaced';
  if (state === 'exited' && wanted === 'run' && offset === undefined)
    return 'The process there has ended, so the command did not run';
  if (wanted === 'pattern') return 'The command ended without printing that';
  return exit_code === undefined ? 'The command ended, but its shell gave no exit code' : undefined;
}

/** `wanted` is `run`, or what `wait` was asked for. */
export function report(options: Printing, result: RunResult, wanted?: string): void {
  const { state, exit_code, foreground, output, truncated, offset, notes = [] } = result;
  const ended = state === 'done' || state === 'exited';
  const problem = problemOf(result, wanted);
  // First, because a long output is still being written when `print` returns.
  if (!options.json && truncated)
    console.error(
      `tandem: Some of this output is left out. \`tandem read --since ${offset ?? 0}\` prints all that is kept.`,
    );
  if (!options.json) for (const note of notes) console.error(`tandem: ${printable(note)}`);
  print(options, result, state === 'ready' ? '' : output);
  if (!options.json && problem)
    console.error(`tandem: ${problem}${foreground ? ` (in the foreground: ${foreground})` : ''}.`);
  process.exitCode = state === 'running' ? TIMED_OUT : problem ? NO_RESULT : ended ? exit_code : 0;
}
