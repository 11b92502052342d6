// Another Tandem's HTTP listener, for what a channel does not carry: signing in and out, and attachments' bytes.
import { type IncomingMessage, request } from 'node:http';
import type { Duplex, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type CallName, type Input, type OperationName, operations, type Output } from '@shared/api';
import { requestFor } from '@shared/api/request';
import { RequestError } from '@shared/errors';
import { BODY_BYTES } from '@shared/limits';
import { ErrorStatus, Refused } from './contract';

export interface Upload {
  /** Each chunk is good only until the next is asked for. */
  chunks: AsyncIterable<Uint8Array>;
  length: number | undefined;
}

export interface SentFile {
  body: Readable;
  mime: string;
  bytes: number;
}

async function readJson(response: IncomingMessage): Promise<unknown> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8'))
    if ((text += chunk as string).length > BODY_BYTES) throw new RangeError('An answer has no end.');
  return JSON.parse(text);
}

async function* copies({ chunks }: Upload): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield Uint8Array.from(chunk);
}

export class Endpoint {
  /** Without `dial`, the address is on this machine. */
  constructor(
    readonly url: string,
    readonly credential: string,
    readonly dial?: () => Duplex,
  ) {}

  /** Rejects with a `RequestError` if Tandem refuses. */
  async #send<N extends OperationName>(name: N, input: Input<N>, upload?: Upload): Promise<IncomingMessage> {
    const { method, path, body = '' } = requestFor(name, input);
    const length = upload ? upload.length : Buffer.byteLength(body);
    const headers = {
      'X-AuthKey': this.credential,
      ...(length !== undefined && { 'Content-Length': length }),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const way = this.dial ? { createConnection: this.dial } : { agent: false };
      const sent = request(this.url + path, { method, headers, ...way }, resolve).on('error', reject);
      pipeline(upload ? copies(upload) : [body], sent).catch(reject);
    });
    if ((response.statusCode ?? 500) < 300) return response;
    const { error } = Refused.parse(await readJson(response));
    throw new RequestError(ErrorStatus.catch(500).parse(response.statusCode), error);
  }

  async call<N extends CallName>(name: N, input: Input<N>, upload?: Upload): Promise<Output<N>> {
    return checkedAnswer(name, await readJson(await this.#send(name, input, upload)));
  }

  async file<N extends OperationName>(name: N, input: Input<N>): Promise<SentFile> {
    const body = await this.#send(name, input);
    return {
      body,
      mime: body.headers['content-type'] ?? '',
      bytes: Number(body.headers['content-length']) || 0,
    };
  }
}

export function checkedAnswer<N extends CallName>(name: N, answer: unknown): Output<N> {
  return operations[name].output.parse(answer) as Output<N>;
}
