// Why one of Codex's turns failed, in words for the person.
import type { Failure } from '../adapter';
import { failureFrom, inWords, REFUSALS } from '../failures';
import type { TurnError } from './protocol';

const infoOf = ({ codexErrorInfo }: TurnError): string => JSON.stringify(codexErrorInfo ?? '');
const statusOf = (error: TurnError): number => Number(/"httpStatusCode":(\d+)/.exec(infoOf(error))?.[1]);

export const isLoggedOut = (error: TurnError): boolean =>
  error.codexErrorInfo === 'unauthorized' || statusOf(error) === 401;

/** With a 400, Codex passes on the server's answer and not its status. */
export const isRefusal = (error: TurnError): boolean =>
  error.codexErrorInfo === 'badRequest' ||
  REFUSALS.includes(statusOf(error)) ||
  /invalid_request_error|invalid image/i.test(error.message);

export function loginFailure(name: string, detail?: string): Failure {
  return { kind: 'login', text: `${name} is not logged in.`, detail, command: 'codex login' };
}

export function failureOf(name: string, error: TurnError): Failure {
  const words = [inWords(error.message), error.additionalDetails].filter(Boolean).join('\n');
  return isLoggedOut(error) ? loginFailure(name, words) : failureFrom(`${name} could not answer`, words);
}
