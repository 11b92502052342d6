// Why a session could not be opened, or a turn did not reach its end, in words for the person.
import { z } from 'zod';
import { messageOf } from '@shared/errors';
import type { Failure } from '../adapter';
import { failureFrom, REFUSALS } from '../failures';
import type { Dialect } from './dialect';
import type { Greeting } from './protocol';
import { RpcError } from './rpc';

/** The protocol's own code, and the HTTP status that some agents pass on from their model. */
const LOGGED_OUT = [-32_000, 401];
/** Google answers a bad key with 400. */
const BAD_KEY = /API key (?:not valid|expired)/;

const STOPS = new Map([
  ['refusal', 'refused to go on with this.'],
  ['max_tokens', 'stopped at its limit of tokens.'],
  ['max_turn_requests', 'stopped at its limit of steps for one turn.'],
]);

const ServerError = z.object({ error: z.object({ message: z.string() }) });

/** Some agents pass on their model's error as JSON, whose message may be more JSON. */
function inWords(message: string): string {
  const [, before = '', json, after = ''] = /^([^{[]*)([{[].*[}\]])(.*)$/s.exec(message) ?? [];
  if (!json) return message;
  try {
    const inner = ServerError.safeParse([JSON.parse(json)].flat()[0]).data?.error.message;
    return inner ? before + inWords(inner) + after : message;
  } catch {
    return message;
  }
}

export function stopFailure(name: string, reason: string): Failure {
  return { kind: 'error', text: `${name} ${STOPS.get(reason) ?? `stopped early (${reason}).`}` };
}

export function loginFailure(
  name: string,
  error: unknown,
  { login }: Dialect,
  greeting?: Greeting,
): Failure | undefined {
  if (!(error instanceof RpcError)) return undefined;
  if (!LOGGED_OUT.includes(error.code) && !BAD_KEY.test(error.message)) return undefined;
  const ways = login ? [] : (greeting?.authMethods ?? []).map((way) => way.description ?? way.name);
  const detail = [inWords(error.message), ...ways].join('\n');
  return { kind: 'login', text: `${name} is not logged in.`, detail, command: login };
}

/** Some agents pass the model's status on as their code, and others quote it in an internal error. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof RpcError)) return false;
  return [error.code, Number(/\b4\d\d\b/.exec(error.message)?.[0])].some((code) => REFUSALS.includes(code));
}

export function errorFailure(what: string, error: unknown): Failure {
  return failureFrom(what, inWords(messageOf(error)).trim());
}
