// A pairing code that lasts as long as it is shown, and what has become of it.
import { useEffect, useRef, useState } from 'react';
import type { Output } from '@shared/api';
import type { Grant } from '@shared/api/devices';
import { messageOf } from '@shared/errors';
import { useWorkbench } from '../../workbench/workbench';

/** The countdown's step. The services keep the time, since a browser's clock may differ from theirs. */
const ASK_MS = 1000;

export type Offer = Output<'pairing.start'> & Output<'pairing.status'>;

interface Made {
  grant: Grant;
  attempt: number;
  offer?: Offer;
  error?: string;
}

/** A new `grant` or `attempt` makes a new code, so one that was shown for watching never gives more. */
export function useOffer(grant: Grant, attempt: number): Pick<Made, 'offer' | 'error'> & { stale: boolean } {
  const { client } = useWorkbench();
  const [made, setMade] = useState<Made>();
  /** Each code cancels the one before, so requests for them must not overtake each other. */
  const turn = useRef<Promise<unknown>>(undefined);

  useEffect(() => {
    let shown = true;
    let timer: number | undefined;
    const show = (result: Pick<Made, 'offer' | 'error'>): void => {
      if (shown) setMade({ grant, attempt, ...result });
    };
    const follow = async (started: Output<'pairing.start'>): Promise<void> => {
      const status = await client.call('pairing.status', { code: started.code });
      show({ offer: { ...started, ...status } });
      if (shown && status.state === 'waiting')
        timer = window.setTimeout(() => void follow(started).catch(fail), ASK_MS);
    };
    const fail = (error: unknown): void => show({ error: messageOf(error) });
    const starting = Promise.allSettled([turn.current]).then(() => client.call('pairing.start', { grant }));
    turn.current = starting;
    starting.then(follow).catch(fail);
    return () => {
      shown = false;
      clearTimeout(timer);
      // If this fails, the code still expires by itself.
      turn.current = Promise.allSettled([
        starting.then(({ code }) => client.call('pairing.cancel', { code })),
      ]);
    };
  }, [client, grant, attempt]);

  return { ...made, stale: made?.grant !== grant || made.attempt !== attempt };
}
