// Reads requests' bodies, within what their caller may send.
import type { IncomingMessage } from 'node:http';
import { messageOf, RequestError } from '@shared/errors';
import { KIB, MIB } from '@shared/limits';
import type { Caller } from '../../access/credentials';
import type { Quotas } from '../../access/quotas';
import type { Call } from '../operations/handler';

const declaredLength = ({ headers }: IncomingMessage): number => Number(headers['content-length']) || 0;

function requireWithin(bytes: number, limit: number, what: string): void {
  if (bytes <= limit) return;
  const [unit, name] = limit >= KIB * MIB ? [KIB * MIB, 'GiB'] : limit >= MIB ? [MIB, 'MiB'] : [KIB, 'KiB'];
  throw new RequestError(413, `The ${what} is larger than ${limit / unit} ${name}.`);
}

function readBytes(request: IncomingMessage, caller: Caller, quotas: Quotas): Promise<Buffer> {
  const limit = quotas.bodyBytes(caller);
  requireWithin(declaredLength(request), limit, 'body');
  const held = quotas.holdBody(caller);
  return new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const take = (chunk: Buffer): void => {
      try {
        requireWithin((length += chunk.length), limit, 'body');
        held.add(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        request.off('data', take);
        chunks.length = 0;
        reject(error as Error);
      }
    };
    request.on('data', take);
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new RequestError(400, 'The body was cut short.')));
  }).finally(() => held.release());
}

/** A file's bytes. `check` is called before each piece, and throws to refuse the rest. */
export function uploadOf(
  request: IncomingMessage,
  limit: number,
  check: () => void,
): NonNullable<Call['body']> {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    requireWithin(declaredLength(request), limit, 'file');
    let length = 0;
    // A refusal halfway through must leave the connection whole, so that it can be answered.
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<
      Buffer<ArrayBuffer>
    >) {
      check();
      requireWithin((length += chunk.length), limit, 'file');
      yield chunk;
      // Left to the collector, some 60 MB of chunks would pile up. A small one may be a slice that others share.
      if (chunk.length === chunk.buffer.byteLength && chunk.length > Buffer.poolSize)
        chunk.buffer.transfer(0);
    }
  }
  return { chunks: chunks(), length: declaredLength(request) || undefined };
}

/** Whatever the Content-Type says, because `curl -d` calls everything a form. No body is an empty object. */
export async function readJsonBody(
  request: IncomingMessage,
  caller: Caller,
  quotas: Quotas,
): Promise<Record<string, unknown>> {
  const text = new TextDecoder().decode(await readBytes(request, caller, quotas));
  if (text.trim() === '') return {};
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    throw new RequestError(400, `The body is not valid JSON (${messageOf(error)}).`);
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body)) {
    throw new RequestError(400, 'The body must be a JSON object.');
  }
  return body as Record<string, unknown>;
}
