// An operation's latest answer, for a panel that is showing. Asking again needs no watcher on each folder of a project.
import { useEffect, useEffectEvent, useState } from 'react';
import type { CallName, Input, Output } from '@shared/api';
import { messageOf } from '@shared/errors';
import { share } from '../../client/share';
import { useWorkbench } from '../workbench';

/** Soon enough to follow an agent's edits. */
const REFRESH_MS = 1500;
/** The pause is at least this many times as long as the answer took, so that a huge repository is mostly left alone. */
const REST_FACTOR = 4;
/** The longest pause, however slow the last answer was. */
const LONGEST_REST_MS = 15_000;

interface Answer<T> {
  value?: T;
  problem?: string;
}

/** With a `stamp`, a good answer is kept until the stamp changes. Without one, the operation is polled. */
export function useAnswer<N extends CallName>(
  operation: N,
  input: Input<N>,
  showing: boolean,
  stamp?: string,
): Answer<Output<N>> {
  const { client } = useWorkbench();
  const [answer, setAnswer] = useState<Answer<Output<N>>>({});
  const call = useEffectEvent(() => client.call(operation, input));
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
      setAnswer((last) => share(last, next));
      if (stamp !== undefined && next.value) return;
      const rest = Math.min(LONGEST_REST_MS, (performance.now() - started) * REST_FACTOR);
      timer = setTimeout(() => void ask(), Math.max(REFRESH_MS, rest));
    };
    void ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question, showing, stamp]);
  return answer;
}
