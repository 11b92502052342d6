// JSON-RPC over lines, which is all that either the Agent Client Protocol or MCP needs here.
import { createInterface } from 'node:readline';

/** @typedef {{ resolve(result: never): void, reject(error: unknown): void }} Waiting */

export class Peer {
  /** @type {Map<number, Waiting>} */
  #waiting = new Map();
  #lastId = 0;
  #output;
  #methods;

  /**
   * @param {NodeJS.ReadableStream} input @param {NodeJS.WritableStream} output
   * @param {Record<string, (params: never) => unknown>} methods
   */
  constructor(input, output, methods = {}) {
    this.#output = output;
    this.#methods = new Map(Object.entries(methods));
    createInterface({ input })
      .on('line', (line) => void this.#receive(line))
      .on('close', () =>
        this.#waiting.forEach((request) => request.reject(new Error('The other side has gone.'))),
      );
  }

  /** @template T @param {string} method @param {object} params @param {AbortSignal} [signal] @returns {Promise<T>} */
  request(method, params, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', () => reject(signal.reason));
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#write({ id: this.#lastId, method, params });
    });
  }

  /** @param {string} method @param {object} params */
  notify(method, params) {
    this.#write({ method, params });
  }

  /** @param {object} message */
  #write(message) {
    this.#output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  /** @param {string} line */
  async #receive(line) {
    const { id, method, params, result, error } = JSON.parse(line);
    if (!method) {
      if (error) this.#waiting.get(id)?.reject(new Error(error.message));
      else this.#waiting.get(id)?.resolve(/** @type {never} */ (result));
      this.#waiting.delete(id);
      return;
    }
    const handle = this.#methods.get(method);
    let answer;
    try {
      answer = handle
        ? { result: await handle(/** @type {never} */ (params)) }
        : { error: { code: -32_601, message: `There is no ${method}.` } };
    } catch (cause) {
      answer = { error: { code: -32_603, message: cause instanceof Error ? cause.message : String(cause) } };
    }
    if (id !== undefined) this.#write({ id, ...answer });
  }
}
