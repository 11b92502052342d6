import { useTransition } from 'react';
import type { PaneId } from '@shared/ids';
import { useWorkbench } from '../../../workbench/workbench';

export interface Listing {
  /** A list that is empty may yet be filled. */
  loading: boolean;
  start(): void;
}

/** Starts the provider, which lists its commands and modes only once it runs. */
export function useListing(id: PaneId, starting: boolean): Listing {
  const workbench = useWorkbench();
  const [asking, ask] = useTransition();
  const request = async (): Promise<void> => {
    await workbench.attempt(workbench.client.call('conversation.start', { id }));
  };
  return { loading: asking || starting, start: () => ask(request) };
}
