// A search's hits, which are asked for a pane at a time and shown as they come.
import { delay } from 'es-toolkit';
import { useEffect, useState } from 'react';
import { type Hit, HITS_IN_ALL } from '@shared/api/search';
import { isRefusal, refusalOf } from '@shared/errors';
import { panesIn } from '@shared/layout';
import { useWorkbench } from '../../workbench/workbench';

export interface Query {
  query: string;
  regex: boolean;
}

interface Results {
  /** What these are the results of, which lags behind typing. */
  of?: Query;
  hits: Hit[];
  more: boolean;
  done: boolean;
  failure?: string;
}

/** Longer than between two keys of a word. */
const PAUSE_MS = 120;
const NONE: Results = { hits: [], more: false, done: false };

export function useHits(query: Query): Results {
  const workbench = useWorkbench();
  const [results, setResults] = useState(NONE);
  const [erasures, setErasures] = useState(0);
  useEffect(
    () =>
      workbench.client.messages.on((message) => {
        if (message.type !== 'history' || !message.erased) return;
        setResults(NONE);
        setErasures((count) => count + 1);
      }),
    [workbench],
  );
  useEffect(() => {
    const ended = new AbortController();
    const run = async (): Promise<void> => {
      await delay(PAUSE_MS);
      const { app, visited } = workbench.state;
      // The panes that the person was last in are the likeliest.
      const panes =
        query.query.trim() === '' ? [] : new Set([...visited, ...app.workspaces.flatMap(panesIn)]);
      let found: Results = { ...NONE, of: query };
      for (const block_id of panes) {
        if (ended.signal.aborted || found.hits.length >= HITS_IN_ALL) break;
        const { hits, more } = await workbench.client
          .call('search.run', { ...query, block_id })
          .catch((error: unknown) => {
            if (!isRefusal(error, 404)) found.failure = refusalOf(error).cause;
            return NONE;
          });
        if (found.failure) break;
        found = { ...found, hits: [...found.hits, ...hits], more: found.more || more };
        if (hits.length > 0 && !ended.signal.aborted) setResults(found);
      }
      if (!ended.signal.aborted)
        setResults({ ...found, more: found.more || found.hits.length >= HITS_IN_ALL, done: true });
    };
    void run();
    return () => ended.abort();
  }, [workbench, query, erasures]);
  return results;
}
