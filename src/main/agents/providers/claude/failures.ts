// What the person is told when Claude Code's requests fail, or it cannot start.
import { type Failure, REFUSALS } from '../../conversation/provider';
import type { Result, Retry } from './protocol';

/** The first retries come in quick succession, and one notice covers those with shorter waits than this. */
const NOTICED_WAIT_MS = 4000;
/** A failure's text is also the pane's status message. */
const SENTENCE_CHARS = 300;
export const LOGIN_REFUSED = 'authentication_failed';
/** After one refusal the CLI renews an expired token, so only a second shows that the login is no good. */
export const LOGIN_REFUSALS = 2;

export function loginFailure(name: string, detail?: string): Failure {
  const text = `${name} is not logged in, or its login was refused.`;
  return { kind: 'login', text, detail, command: 'claude auth login' };
}

export function resumeFailure(name: string, printed: string): Failure | undefined {
  if (!/No conversation found|Failed to resume|--resume requires/i.test(printed)) return undefined;
  return { kind: 'resume', text: `${name} could not resume this conversation.`, detail: printed };
}

/** `cause` is the class of error that the turn's last request met. */
export function failureOf(name: string, result: Result, cause: string | undefined): Failure {
  const detail =
    result.result || result.errors.join('\n') || result.terminal_reason || 'No reason was given.';
  if (cause === LOGIN_REFUSED) return loginFailure(name, detail);
  const [line = ''] = detail.slice(0, SENTENCE_CHARS).split('\n');
  return {
    kind: 'error',
    text: `${name} could not finish: ${line}`,
    detail: line === detail ? undefined : detail,
  };
}

/** An empty account is answered with 400 too. */
export function isRefusal(result: Result, cause: string | undefined): boolean {
  return (
    REFUSALS.includes(result.api_error_status ?? 0) && cause !== 'billing_error' && cause !== LOGIN_REFUSED
  );
}

export function retryNotice(retry: Retry): string | undefined {
  const { attempt, max_retries, retry_delay_ms, error, error_status } = retry;
  if (attempt > 1 && retry_delay_ms < NOTICED_WAIT_MS) return undefined;
  const what = error_status
    ? `The model's server answered ${error_status} (${error.replaceAll('_', ' ')})`
    : "The model's server did not answer";
  return `${what}. Trying again in ${Math.ceil(retry_delay_ms / 1000)} s (${attempt} of ${max_retries}).`;
}
