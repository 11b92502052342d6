// The results of a history search, a page at a time, kept up to date while commands run.
import { useEffect, useRef, useState } from 'react';
import type { Output } from '@shared/api';
import type { HistorySearch } from '@shared/api/history';
import { messageOf } from '@shared/errors';
import { useWorkbench } from '../../workbench/workbench';

export type Filter = Pick<HistorySearch, 'query' | 'by' | 'failed'>;

interface Results extends Output<'history.search'> {
  /** What these are the results of, which lags behind typing. */
  filter: Filter;
}

interface Search {
  /** Absent until the first answer. */
  results: Results | undefined;
  failure: string | undefined;
  loadMore: () => void;
}

export function useSearch(filter: Filter): Search {
  const { client } = useWorkbench();
  const [results, setResults] = useState<Results>();
  const [failure, setFailure] = useState<string>();
  const loadMore = useRef<() => void>(undefined);

  useEffect(() => {
    let shown: Results | undefined;
    let lastRequest = 0;
    /** Answers to earlier requests than this are out of date. */
    let firstWanted = 0;
    /** Older pages have been asked for. The list then holds still, so that it does not move under its reader. */
    let paged = false;
    const load = async (before?: number): Promise<void> => {
      const request = ++lastRequest;
      try {
        const page = await client.call('history.search', { ...filter, before });
        if (request < firstWanted) return;
        firstWanted = request;
        const earlier = before === undefined ? [] : (shown?.commands ?? []);
        shown = { filter, commands: [...earlier, ...page.commands], next: page.next };
        setResults(shown);
        setFailure(undefined);
      } catch (error) {
        if (request >= firstWanted) setFailure(messageOf(error));
      }
    };
    let asked: number | undefined;
    loadMore.current = () => {
      if (!shown?.next || shown.next === asked) return;
      paged = true;
      asked = shown.next;
      firstWanted = lastRequest + 1;
      void load(asked);
    };
    void load();
    const unsubscribe = client.messages.on((message) => {
      if (message.type !== 'history') return;
      if (message.erased) [paged, asked, firstWanted] = [false, undefined, lastRequest + 1];
      if (!paged) void load();
    });
    return () => {
      firstWanted = Infinity;
      unsubscribe();
    };
  }, [client, filter]);

  return { results, failure, loadMore: () => loadMore.current?.() };
}
