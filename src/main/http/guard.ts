// Keeps web pages out. A page on another site sends its own Origin, and one that has pointed its own name at this
// machine (DNS rebinding) sends that name as the Host.
import type { IncomingHttpHeaders } from 'node:http';

export function foreignRequest(
  headers: IncomingHttpHeaders,
  scheme: string,
  knownNames: readonly string[],
): string | undefined {
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/i.exec(headers.host ?? '') ?? [];
  if (!knownNames.includes((bracketed ?? plain ?? '').toLowerCase()))
    return 'The Host header does not name this machine.';
  if (
    headers.origin !== undefined &&
    headers.origin.toLowerCase() !== `${scheme}://${headers.host}`.toLowerCase()
  ) {
    return 'Requests from other origins are refused.';
  }
  return undefined;
}
