import type { IncomingMessage } from 'node:http';
import { messageOf, RequestError } from '@shared/errors';
import { BODY_BYTES, MIB } from '@shared/limits';

function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    request.on('data', (chunk: Buffer) => {
      length += chunk.length;
      if (length <= BODY_BYTES) chunks.push(chunk);
      else reject(new RequestError(413, `The body is larger than ${BODY_BYTES / MIB} MiB.`));
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new RequestError(400, 'The body was cut short.')));
  });
}

/** Whatever the Content-Type says, because `curl -d` calls everything a form. No body is an empty object. */
export async function readJsonBody(request: IncomingMessage): Promise<Record<string, unknown>> {
  const text = new TextDecoder().decode(await readBytes(request));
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
