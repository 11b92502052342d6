// Failures that every adapter words in the same way.
import { z } from 'zod';
import { messageOf } from '@shared/errors';
import { parseJson } from '@shared/json';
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

const ServerError = z.object({ error: z.object({ message: z.string() }) });

/** Some agents pass on their model's error as JSON, whose message may be more JSON. */
export function inWords(message: string): string {
  const [, before = '', json, after = ''] = /^([^{[]*)([{[].*[}\]])(.*)$/s.exec(message) ?? [];
  const inner = json && ServerError.safeParse([parseJson(json)].flat()[0]).data?.error.message;
  return inner ? before + inWords(inner) + after : message;
}

export function errorFailure(what: string, error: unknown): Failure {
  return failureFrom(what, inWords(messageOf(error)).trim());
}

/** What the model is told when the person denies one of its calls, and says why. */
export const declined = (what: string, reason: string): string =>
  `The person declined ${what}. They said: ${reason}`;

export function resumeFailure(name: string, detail: string): Failure {
  return { kind: 'resume', text: `${name} could not resume this conversation.`, detail };
}
