import { useEffect, useEffectEvent, useState } from 'react';
import type { Scope } from '@shared/api/review';
import type { PaneId } from '@shared/ids';
import { type Call, usePolled } from '../../client/use-polled';
import type { Reviewing } from './context';

interface Followed {
  reviewing: Reviewing | undefined;
  problem: string | undefined;
  scope: Scope;
  setScope: (scope: Scope) => void;
}

/** Follows a pane's review, and when it closes notes what the person had before them. */
export function useReview(
  call: Call,
  pane: PaneId,
  showing: boolean,
  mayWrite: boolean,
  machine = '',
): Followed {
  const [scope, setScope] = useState<Scope>('branch');
  const { last: review, problem, refresh } = usePolled(call, 'review.get', { id: pane, scope }, showing);
  const leave = useEffectEvent(() => {
    // Its pane may have closed, and then there is nothing to come back to.
    if (review && mayWrite && (review.scope === 'branch' || review.scope === 'unseen'))
      call('review.looked', {
        id: pane,
        tree: review.tree,
        finished: review.files.every(({ viewed }) => viewed),
      }).catch(() => undefined);
  });
  useEffect(() => () => leave(), []);
  return {
    reviewing: review && { call, pane, review, checkout: machine + review.top, refresh, mayWrite },
    problem,
    scope,
    setScope,
  };
}
