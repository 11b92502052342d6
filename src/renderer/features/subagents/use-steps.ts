// The page's copy of one subagent's steps. Only those that may have changed are asked for again.
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { SUBAGENT_STEPS, type SubagentSummary } from '@shared/api/subagents';
import type { PaneId } from '@shared/ids';
import type { Entry } from '@shared/transcript';
import { share } from '../../client/share';
import { useWorkbench } from '../../workbench/workbench';

/** Besides running calls, only the latest few steps still change. */
const UNSETTLED_STEPS = 10;

export function useSteps(
  pane: PaneId,
  { id, revision }: SubagentSummary,
  showing: boolean,
): readonly Entry[] {
  const workbench = useWorkbench();
  const [read, setRead] = useState<{ steps: readonly Entry[]; revision?: number }>({ steps: [] });
  const asking = useRef(false);
  const refresh = useEffectEvent(async (): Promise<void> => {
    const { steps } = read;
    const open = steps.find(
      ({ tool }, index) => tool?.status === 'running' || index >= steps.length - UNSETTLED_STEPS,
    );
    const after = (open?.id ?? 1) - 1;
    asking.current = true;
    const page = await workbench.ask('subagents.steps', { pane, agent: id, after, limit: SUBAGENT_STEPS });
    asking.current = false;
    if (!page) return setRead({ steps, revision });
    const { entries, more } = page;
    // A gap means that the steps between have been dropped.
    const settled = entries[0]?.id === after + 1 ? steps.filter((step) => step.id <= after) : [];
    setRead({
      steps: share(steps, [...settled, ...entries]).slice(-SUBAGENT_STEPS),
      revision: more ? undefined : revision,
    });
  });
  useEffect(() => {
    if (showing && read.revision !== revision && !asking.current) void refresh();
  }, [showing, read, revision]);
  return read.steps;
}
