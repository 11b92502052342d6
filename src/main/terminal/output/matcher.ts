// Matches a caller's regular expression on a thread of its own, which can be stopped: some patterns take longer than a
// lifetime on one line.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf, RequestError } from '@shared/errors';

/** Any sensible pattern takes a few milliseconds over one batch. */
const MATCH_MS = 2000;
/** A thread takes longer to start than a pane does to search, so the last one waits this long for more work. */
const IDLE_MS = 3000;

const SCRIPT = `
  const { parentPort } = process.getBuiltinModule('node:worker_threads');
  parentPort.on('message', ({ pattern, texts }) => parentPort.postMessage(texts.flatMap((text, index) => {
    const match = pattern.exec(text);
    return match ? { index, from: match.index, to: match.index + match[0].length } : [];
  })));`;

export interface Matched {
  /** Which of the texts. */
  index: number;
  from: number;
  to: number;
}

let idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;

async function takeWorker(): Promise<Worker> {
  const kept = idle;
  idle = undefined;
  clearTimeout(kept?.timer);
  const worker = kept?.worker ?? new Worker(SCRIPT, { eval: true, execArgv: [] });
  if (!kept) await once(worker, 'online');
  return worker;
}

function keep(worker: Worker): void {
  if (idle) return void worker.terminate();
  const timer = setTimeout(() => {
    idle = undefined;
    void worker.terminate();
  }, IDLE_MS).unref();
  worker.unref();
  idle = { worker, timer };
}

/** `field` names the request's field that the pattern came in. */
export function compile(field: string, source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new RequestError(400, `${field}: ${messageOf(error)}.`);
  }
}

/** The first match in each text that has one. */
export async function matchEach(
  field: string,
  pattern: RegExp,
  texts: readonly string[],
): Promise<Matched[]> {
  const worker = await takeWorker();
  worker.postMessage({ pattern, texts });
  const signal = AbortSignal.timeout(MATCH_MS);
  try {
    const [matches] = await once(worker, 'message', { signal });
    keep(worker);
    return matches as Matched[];
  } catch (error) {
    void worker.terminate();
    const cause = signal.aborted ? `took over ${MATCH_MS / 1000} s to match` : `failed (${messageOf(error)})`;
    throw new RequestError(400, `${field}: it ${cause}; simplify it.`);
  }
}
