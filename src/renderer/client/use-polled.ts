// An operation's latest answer, for a view that is showing. Asking again needs no watcher on each folder of a project.
import { useEffect, useEffectEvent, useReducer, useState } from 'react';
import type { CallName, Input, Output } from '@shared/api';
import { messageOf } from '@shared/errors';
import { share } from './share';

/** Soon enough to follow an agent's edits. */
const REFRESH_MS = 1500;
/** The pause is at least this many times as long as the answer took, so that a huge repository is mostly left alone. */
const REST_FACTOR = 4;
/** The longest pause, however slow the last answer was. */
const LONGEST_REST_MS = 15_000;

export type Call = <N extends CallName>(operation: N, input: Input<N>) => Promise<Output<N>>;

export interface Answer<T> {
  value?: T;
  problem?: string;
}

/**
 * With a `stamp`, a good answer is kept until the stamp changes. Without one, the operation is polled.
 * `last` is the last good answer, even while there is a problem.
 */
export function usePolled<N extends CallName>(
  send: Call,
  operation: N,
  input: Input<N>,
  showing: boolean,
  stamp?: string,
): Answer<Output<N>> & { last?: Output<N> | undefined; refresh: () => void } {
  const [answer, setAnswer] = useState<Answer<Output<N>> & { last?: Output<N> | undefined }>({});
  const [round, refresh] = useReducer((count: number) => count + 1, 0);
  const call = useEffectEvent(() => send(operation, input));
  const question = JSON.stringify(input);
  useEffect(() => {
    if (!showing) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let wanted = true;
    const ask = async (): Promise<void> => {
      const started = performance.now();
      const next: Answer<Output<N>> = await call().then(
        (value) => ({ value }),
        (error: unknown) => ({ problem: messageOf(error) }),
      );
      if (!wanted) return;
      setAnswer((before) => {
        const value = next.value && share(before.last, next.value);
        return share(before, { problem: next.problem, value, last: value ?? before.last });
      });
      if (stamp !== undefined && next.value) return;
      const rest = Math.min(LONGEST_REST_MS, (performance.now() - started) * REST_FACTOR);
      timer = setTimeout(() => void ask(), Math.max(REFRESH_MS, rest));
    };
    void ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question, showing, stamp, round]);
  return { ...answer, refresh };
}
