// Keeps web pages out. A page on another site sends its own Origin, and one that has pointed its own name at this
// machine (DNS rebinding) sends that name as the Host.
import type { IncomingHttpHeaders } from 'node:http';

function nameIn(host: string): string {
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(host) ?? [];
  return bracketed ?? plain ?? '';
}

/**
 * Why a request is refused, if it is. `known` has host names, at each of which the Origin must match the Host. For a
 * proxy, which may change the scheme, the port or the whole Host, it also has whole origins; at their names, no other
 * origin will do.
 */
export function foreignRequest(
  headers: IncomingHttpHeaders,
  scheme: string,
  known: readonly string[],
): string | undefined {
  const host = headers.host?.toLowerCase() ?? '';
  const name = nameIn(host);
  const hint = scheme === 'https' ? '; if the address is yours, put it in remote.publicUrl' : '';
  if (!known.includes(name)) return `The Host header does not name this machine${hint}.`;
  const origin = headers.origin?.toLowerCase();
  if (origin === undefined) return undefined;
  const origins = known.filter((entry) => entry.includes('://'));
  if (origins.includes(origin)) return undefined;
  const listed = origins.some((entry) => nameIn(entry.replace(/^\w+:\/\//, '')) === name);
  return !listed && origin === `${scheme}://${host}`
    ? undefined
    : `Requests from other origins are refused${hint}.`;
}
