import { useEffect, useState } from 'react';
import type { PaneId } from '@shared/ids';
import type { ConversationState } from '@shared/transcript';
import { useWorkbench, type Workbench } from '../../../workbench/workbench';
import { Draft } from './draft';

/** By `Workbench.keyOf`. */
export const drafts = new Map<PaneId, Draft>();

/** The page's draft for a pane. It is made from `saved` if there is none yet. */
export function draftOf(workbench: Workbench, id: PaneId, saved: ConversationState): Draft {
  const key = workbench.keyOf(id);
  const draft = drafts.get(key) ?? new Draft(workbench.client, id, saved.draft, saved.draft_attachments);
  drafts.set(key, draft);
  return draft;
}

/** A pane's draft, which follows what other pages do to it, and is saved at once whenever the page or the composer may be about to go. */
export function useDraft(id: PaneId, saved: ConversationState): Draft {
  const workbench = useWorkbench();
  const [draft] = useState(() => draftOf(workbench, id, saved));
  useEffect(() => draft.follow(saved), [draft, saved]);
  useEffect(() => {
    const save = (): void => void draft.save();
    const mounted = new AbortController();
    addEventListener('beforeunload', save, { signal: mounted.signal });
    document.addEventListener('visibilitychange', save, { signal: mounted.signal });
    const stopSaving = workbench.beforeCommand.on(save);
    return () => {
      mounted.abort();
      stopSaving();
      if (workbench.state.app.panes[id]) return save();
      draft.close();
      drafts.delete(workbench.keyOf(id));
    };
  }, [workbench, id, draft]);
  return draft;
}
