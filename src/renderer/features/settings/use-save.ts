import { useState } from 'react';
import type { Input } from '@shared/api';
import { messageOf } from '@shared/errors';
import { useWorkbench } from '../../workbench/workbench';

export interface Saving {
  /** Why the last change was not made. */
  error: string | undefined;
  setError: (error: string | undefined) => void;
  /** Gives whether the change was made. */
  save: (changes: Input<'settings.update'>) => Promise<boolean>;
}

/** Changes settings from one row of the page, which shows any refusal in place. */
export function useSave(): Saving {
  const workbench = useWorkbench();
  const [error, setError] = useState<string>();
  const save: Saving['save'] = async (changes) => {
    try {
      await workbench.client.call('settings.update', changes);
      setError(undefined);
      return true;
    } catch (refusal) {
      if (workbench.state.dialog) setError(messageOf(refusal));
      else workbench.set({ error: messageOf(refusal) });
      return false;
    }
  };
  return { error, setError, save };
}
