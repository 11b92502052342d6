// Failures that every adapter words in the same way.
import type { Failure } from './adapter';

/** The HTTP statuses with which a model's server refuses what is in a request, and will do so again. */
export const REFUSALS: readonly number[] = [400, 413, 415, 422];
/** A failure's text is also the pane's status message. The detail has the rest. */
const CAUSE_CHARS = 300;

/** `what` starts a sentence, which the first line of `message` ends. */
export function failureFrom(what: string, message: string): Failure {
  const [line = ''] = message.split('\n', 1);
  const cause = line.slice(0, CAUSE_CHARS).toWellFormed();
  return { kind: 'error', text: `${what}: ${cause}`, detail: cause === message ? undefined : message };
}

export function resumeFailure(name: string, detail: string): Failure {
  return { kind: 'resume', text: `${name} could not resume this conversation.`, detail };
}
