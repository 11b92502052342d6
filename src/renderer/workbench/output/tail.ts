// Follows a job's output: what is held of it, and when to ask for more.
import type { Output } from '@shared/api';
import { JOB_TAIL_CHARS } from '@shared/api/jobs';
import { messageOf } from '@shared/errors';

export interface Tail {
  text: string;
  /** The next offset to ask from. */
  size: number;
  /** Earlier output is left out. */
  cut: boolean;
  /** Why the last request failed. */
  failure?: string;
}

/** Often enough for the output to seem to flow. */
const POLL_MS = 500;
/** The longest pause between tries, so that a server that is back is soon noticed. */
const BACKOFF_MS = 15_000;

export const NO_TAIL: Tail = { text: '', size: 0, cut: false };

function extend(tail: Tail, { text, from, size }: Output<'jobs.output'>): Tail {
  const joins = from === tail.size;
  const whole = joins ? tail.text + text : text;
  return {
    text: whole.slice(-JOB_TAIL_CHARS),
    size,
    cut: (joins ? tail.cut : from > 0) || whole.length > JOB_TAIL_CHARS,
  };
}

/** Reads until it is cancelled or, for a job that has `ended`, until one read succeeds. */
export function followTail(
  start: Tail,
  ended: boolean,
  read: (from: number) => Promise<Output<'jobs.output'>>,
  show: (tail: Tail) => void,
): () => void {
  let tail = start;
  let pause = POLL_MS;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let cancelled = false;
  const step = async (): Promise<void> => {
    const before = tail;
    try {
      tail = extend(tail, await read(tail.size));
      pause = POLL_MS;
    } catch (error) {
      tail = { ...tail, failure: messageOf(error) };
      pause = Math.min(2 * pause, BACKOFF_MS);
    }
    if (cancelled) return;
    if (tail.size !== before.size || tail.failure !== before.failure) show(tail);
    if (!ended || tail.failure !== undefined) timer = setTimeout(() => void step(), pause);
  };
  void step();
  return () => {
    cancelled = true;
    clearTimeout(timer);
  };
}
