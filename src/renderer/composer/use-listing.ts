import { useEffect, useState } from 'react';
import type { PaneState } from '@shared/state';
import { useWorkbench } from '../workbench';

/** A provider never says that it has nothing to list, so one that is silent this long is taken to have nothing. */
const LISTING_MS = 15_000;

export interface Listing {
  /** A list that is empty may yet be filled. */
  loading: boolean;
  start(): void;
}

/** Starts the provider, which lists its commands and modes only once it runs. */
export function useListing({ id, status }: PaneState): Listing {
  const workbench = useWorkbench();
  const [stage, setStage] = useState<'unasked' | 'asked' | 'over'>('unasked');
  useEffect(() => {
    if (stage !== 'asked') return undefined;
    const timer = setTimeout(() => setStage('over'), LISTING_MS);
    return () => clearTimeout(timer);
  }, [stage]);
  return {
    loading: stage !== 'over' && status !== 'failed',
    start() {
      if (stage === 'unasked') setStage('asked');
      workbench.act('conversation.start', { id });
    },
  };
}
