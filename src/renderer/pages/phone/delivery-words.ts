// What the page says of input that did not simply arrive.
import type { Output } from '@shared/api';
import type { Refusal } from '@shared/api/shells';
import { messageOf } from '@shared/errors';
import { Unconfirmed } from '../../client/unconfirmed';

const REFUSALS: Partial<Record<Refusal, string>> = {
  agent_lease: 'an agent is using this shell. Wait a moment, or take over.',
  not_running: 'this shell has exited.',
  disconnected: 'this shell is not connected just now.',
  input_full: 'the program is not reading what it was already sent. Ctrl+C interrupts it.',
};

export function answerWords({ reason, partly, repeated }: Output<'viewer.input'>): string | undefined {
  if (!reason) return repeated ? 'That had already arrived, so it was not typed again.' : undefined;
  const why = REFUSALS[reason] ?? 'the shell refused it.';
  return `${partly ? 'The text was typed, but not the key after it' : 'Not sent'}: ${why}`;
}

/** `kept` says that there was text, which is still in its box. */
export function failureWords(error: unknown, kept: boolean): string {
  if (!(error instanceof Unconfirmed)) return `Not sent. ${messageOf(error)}`;
  if (error.refusal) return error.message;
  return `${error.message} ${kept ? 'Sending it again as it is types it only once.' : 'Nothing after it was sent.'}`;
}
