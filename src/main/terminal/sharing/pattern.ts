// Looks for an agent's regular expression in output. Matching runs on a thread of its own, which can be stopped:
// some patterns take longer than a lifetime on one line.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf, RequestError } from '@shared/errors';
import { KIB } from '@shared/limits';
import type { Output } from '../output/output';
import type { Log } from '../output/read';
import { plainText } from '../screen/plain-text';

/** Any sensible pattern takes a few milliseconds over one slice. */
const MATCH_MS = 2000;
/** Turning this much into text blocks every shell for a few milliseconds. */
const SLICE_BYTES = 64 * KIB;
/** Each slice starts this far back, so that a match may span slices and lines. */
const OVERLAP_BYTES = 16 * KIB;

const MATCHER = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  parentPort.on('message', (text) => parentPort.postMessage(workerData.test(text)));`;

export function compilePattern(pattern: string | undefined): RegExp {
  if (!pattern) throw new RequestError(400, 'pattern: is required when until is "pattern".');
  // Agents often write the flag as other languages do.
  const [, ignoreCase, source = ''] = /^(\(\?i\))?([^]*)$/.exec(pattern) ?? [];
  try {
    return new RegExp(source, ignoreCase ? 'mi' : 'm');
  } catch (error) {
    throw new RequestError(400, `pattern: ${messageOf(error)}.`);
  }
}

/** A job's output has no screen. */
type Searched = Pick<Output, 'size'> & Partial<Pick<Output, 'screen'>> & { log: Log };

export class PatternSearch {
  readonly #worker: Worker;
  readonly #online: Promise<unknown>;
  #searched = { start: -1, upTo: 0 };

  constructor(
    private readonly output: Searched,
    pattern: RegExp,
  ) {
    this.#worker = new Worker(MATCHER, { eval: true, workerData: pattern, execArgv: [] });
    this.#online = once(this.#worker, 'online');
  }

  /** Searches one more slice between these offsets. `more` means that it should be called again at once. */
  async step(start: number, end: number): Promise<'matched' | 'more' | 'none'> {
    const { log, size, screen } = this.output;
    if (start !== this.#searched.start) this.#searched = { start, upTo: start };
    const floor = Math.max(start, log.start);
    const from = Math.max(floor, this.#searched.upTo - OVERLAP_BYTES);
    const to = Math.min(end, Math.max(from, this.#searched.upTo) + SLICE_BYTES);
    if (to <= Math.max(floor, this.#searched.upTo)) return 'none';
    this.#searched.upTo = to;

    // Slices end at whole lines where they can, so that ^ and $ do not match in the middle of one.
    let text = await plainText(log.read(from, to), size);
    if (from > floor) text = text.slice(text.indexOf('\n') + 1);
    if (to < end && text.includes('\n')) text = text.slice(0, text.lastIndexOf('\n'));
    if (screen?.modes.alternate) text += `\n${screen.text().lines.join('\n')}`;
    if (await this.#test(text)) return 'matched';
    return to < end ? 'more' : 'none';
  }

  close(): void {
    void this.#online.finally(() => this.#worker.terminate());
  }

  async #test(text: string): Promise<boolean> {
    await this.#online;
    this.#worker.postMessage(text);
    const signal = AbortSignal.timeout(MATCH_MS);
    const [matched] = await once(this.#worker, 'message', { signal }).catch((error: unknown) => {
      const cause = signal.aborted
        ? `took over ${MATCH_MS / 1000} s to match`
        : `failed (${messageOf(error)})`;
      throw new RequestError(400, `pattern: it ${cause}; simplify it.`);
    });
    return matched === true;
  }
}
