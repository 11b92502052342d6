// What the person is told when Claude Code's requests fail, or it cannot start.
import type { Failure } from '../adapter';
import { failureFrom, REFUSALS, resumeFailure } from '../failures';
import type { Result, Retry } from './protocol';

/** The first retries come in quick succession, and one notice covers those with shorter waits than this. */
const NOTICED_WAIT_MS = 4000;
export const LOGIN_REFUSED = 'authentication_failed';
/** After one refusal the CLI renews an expired token, so only a second shows that the login is no good. */
export const LOGIN_REFUSALS = 2;

export function loginFailure(name: string, detail?: string): Failure {
  const text = `${name} is not logged in, or its login was refused.`;
  return { kind: 'login', text, detail, command: 'claude auth login' };
}

export function failedResume(name: string, printed: string): Failure | undefined {
  const failed = /No conversation found|Failed to resume|--resume requires/i.test(printed);
  return failed ? resumeFailure(name, printed) : undefined;
}

/** `cause` is the class of error that the turn's last request met. */
export function failureOf(name: string, result: Result, cause: string | undefined): Failure {
  const detail =
    result.result || result.errors.join('\n') || result.terminal_reason || 'No reason was given.';
  return cause === LOGIN_REFUSED
    ? loginFailure(name, detail)
    : failureFrom(`${name} could not finish`, detail);
}

/** An account with no credit gets 400 too, which is no refusal of the request. */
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
