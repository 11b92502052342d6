// Why a session could not be opened, or a turn did not reach its end, in words for the person.
import type { Choice } from '@shared/transcript';
import type { Failure } from '../adapter';
import { inWords, REFUSALS } from '../failures';
import { RpcError } from '../rpc';
import type { Dialect } from './dialect';
import type { Greeting } from './protocol';

export const LOGIN_NEEDED = -32_000;
/** Some agents pass on their model's HTTP status in place of the protocol's code. */
const LOGGED_OUT = [LOGIN_NEEDED, 401];
/** Google answers a bad key with 400, and some agents pass on only their model's words. */
const BAD_KEY = /API key (?:not valid|expired|is missing)|invalid x-api-key|^Authentication failed/;

const STOPS = new Map([
  ['refusal', 'refused to go on with this.'],
  ['max_tokens', 'stopped at its limit of tokens.'],
  ['max_turn_requests', 'stopped at its limit of steps for one turn.'],
]);

export function stopFailure(name: string, reason: string): Failure {
  return { kind: 'error', text: `${name} ${STOPS.get(reason) ?? `stopped early (${reason}).`}` };
}

/** The ways to log in that `authenticate` carries out. The others need a terminal, or a variable. */
export function loginsOf(dialect: Dialect, greeting: Greeting | undefined): Choice[] {
  return (greeting?.authMethods ?? []).flatMap(({ id, name, description, type = 'agent', _meta }) =>
    id && type === 'agent' && !_meta?.['terminal-auth'] && dialect.logsInBy?.(id) !== false
      ? { id, name, description }
      : [],
  );
}

export function loginFailure(
  name: string,
  error: unknown,
  dialect: Dialect,
  greeting?: Greeting,
): Failure | undefined {
  if (!(error instanceof RpcError)) return undefined;
  if (!LOGGED_OUT.includes(error.code) && !BAD_KEY.test(error.message)) return undefined;
  const logins = loginsOf(dialect, greeting);
  const others = dialect.login ? [] : (greeting?.authMethods ?? []);
  const ways = others.flatMap(({ id, name: way, description = way }) =>
    logins.some((login) => login.id === id) ? [] : description,
  );
  return {
    kind: 'login',
    text: `${name} is not logged in.`,
    detail: [inWords(error.message), ...ways].join('\n'),
    command: dialect.login,
    logins: logins.length > 0 ? logins : undefined,
  };
}

/** Some agents pass the model's status on as their code, and others quote it in an internal error. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof RpcError)) return false;
  return [error.code, Number(/\b4\d\d\b/.exec(error.message)?.[0])].some((code) => REFUSALS.includes(code));
}
