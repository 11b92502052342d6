// JSON-RPC over lines that are already parsed. Each message is handled as it is received, so a bad one throws there.
import { z } from 'zod';

export const METHOD_NOT_FOUND = -32_601;
const INVALID_PARAMS = -32_602;

const Id = z.union([z.string(), z.number()]);
const Envelope = z.object({
  jsonrpc: z.literal('2.0').optional(),
  id: Id.nullish(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.number(), message: z.string(), data: z.unknown().optional() }).nullish(),
});
const Explained = z.union([
  z.string(),
  z.object({ details: z.string() }).transform(({ details }) => details),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export function read<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new RpcError(INVALID_PARAMS, z.prettifyError(error));
  return data;
}

export interface Handlers {
  notified(method: string, params: unknown): void;
  /** Throws an `RpcError`, at once, to refuse. */
  requested(method: string, params: unknown, withdrawn: AbortSignal): Promise<object>;
}

export class Rpc {
  readonly #write: (message: object) => void;
  readonly #sent = new Map<unknown, PromiseWithResolvers<unknown>>();
  readonly #received = new Map<unknown, AbortController>();
  #lastId = 0;

  constructor(
    write: (message: object) => void,
    private readonly handlers: Handlers,
  ) {
    this.#write = (message) => write({ jsonrpc: '2.0', ...message });
  }

  request(method: string, params: object): Promise<unknown> {
    const answer = Promise.withResolvers<unknown>();
    this.#sent.set(++this.#lastId, answer);
    this.#write({ id: this.#lastId, method, params });
    return answer.promise;
  }

  notify(method: string, params?: object): void {
    this.#write({ method, params });
  }

  /** Withdraws the request of the other side's that these parameters name. */
  withdraw(params: unknown): void {
    this.#received.get(read(z.object({ requestId: Id }), params).requestId)?.abort();
  }

  /** Withdraws every request of the other side's that is still unanswered. */
  withdrawAll(): void {
    for (const request of this.#received.values()) request.abort();
  }

  receive(message: object): void {
    const { id = null, method, params, result, error } = read(Envelope, message);
    if (method === '$/cancel_request') return this.withdraw(params);
    if (method !== undefined)
      return id === null ? this.handlers.notified(method, params) : this.#answer(id, method, params);
    const waiting = this.#sent.get(id);
    if (!waiting) throw new Error('It answers nothing that was asked.');
    this.#sent.delete(id);
    // The message is often only "Internal error", with the cause in `data`.
    if (error)
      waiting.reject(new RpcError(error.code, Explained.safeParse(error.data).data || error.message));
    else waiting.resolve(result);
  }

  #answer(id: string | number, method: string, params: unknown): void {
    const request = new AbortController();
    try {
      const answer = this.handlers.requested(method, params, request.signal);
      this.#received.set(id, request);
      void answer.then((result) => {
        this.#received.delete(id);
        this.#write({ id, result });
      });
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      this.#write({ id, error: { code: error.code, message: error.message } });
      if (error.code !== METHOD_NOT_FOUND) throw error;
    }
  }
}
