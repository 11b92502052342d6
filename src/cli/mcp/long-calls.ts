// Calls that may outlast a client's patience. One that is not done in time goes on, and can be waited for again.

/** Each call holds a connection or an answer until the agent asks for it, which it may never do. */
const MAX_CALLS = 64;

interface LongCall {
  answer: Promise<string>;
  cancel: AbortController;
  settled: boolean;
}

export class LongCalls {
  readonly #calls = new Map<number, LongCall>();
  #last = 0;

  constructor(closed: AbortSignal) {
    closed.addEventListener('abort', () => {
      for (const { cancel } of this.#calls.values()) cancel.abort();
    });
  }

  start(work: (cancelled: AbortSignal) => Promise<string>): number {
    if (this.#calls.size >= MAX_CALLS) {
      const [oldest] = [...this.#calls].find(([, { settled }]) => settled) ?? [];
      if (oldest === undefined) throw new Error(`${MAX_CALLS} calls are still running; wait for one first.`);
      this.#calls.delete(oldest);
    }
    const cancel = new AbortController();
    const entry = { answer: work(cancel.signal), cancel, settled: false };
    void Promise.allSettled([entry.answer]).then(() => (entry.settled = true));
    this.#calls.set(++this.#last, entry);
    return this.#last;
  }

  /** A client that cancels the wait cancels the call. */
  async wait(id: number, ms: number, cancelled: AbortSignal): Promise<string> {
    const entry = this.#calls.get(id);
    if (!entry)
      throw new Error(`There is no call ${id} to wait for; its answer may have been given already.`);
    const cancel = (): void => entry.cancel.abort();
    cancelled.addEventListener('abort', cancel);
    if (cancelled.aborted) cancel();
    let timer: NodeJS.Timeout | undefined;
    const timedOut = await Promise.race([
      Promise.allSettled([entry.answer]).then(() => false),
      new Promise<true>((resolve) => (timer = setTimeout(resolve, ms, true))),
    ]);
    clearTimeout(timer);
    cancelled.removeEventListener('abort', cancel);
    if (timedOut)
      return `It is still running. Do not repeat it: call wait_for_tool with call=${id} for its answer.`;
    this.#calls.delete(id);
    return entry.answer;
  }
}
