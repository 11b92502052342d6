// One subagent's steps, drawn and scrolled as a conversation's are.
import '../../transcript/transcript.css';
import type { ReactNode } from 'react';
import type { SubagentSummary } from '@shared/api/subagents';
import { TranscriptFrame } from '../../transcript/TranscriptFrame';
import { useScrolling } from '../../transcript/use-scrolling';
import type { PanelProps } from '../../workbench/outlets';
import { usePaneEntryActions } from '../../workbench/transcript/entry-actions';
import { useSteps } from './use-steps';

export function Steps({ pane, subagent, showing }: PanelProps & { subagent: SubagentSummary }): ReactNode {
  // There are no earlier steps to load: `useSteps` has all that are kept.
  const scrolling = useScrolling(useSteps(pane.id, subagent, showing));
  // Card actions are for entries of the pane's own transcript, which a step is not.
  const [actions, link] = usePaneEntryActions(pane.id, () => ({ cardActions: undefined }));
  const asking = pane.approvals.some((approval) => approval.subagent === subagent.label);
  return (
    <TranscriptFrame
      label={`Steps of ${subagent.label}`}
      scrolling={scrolling}
      actions={actions}
      link={link}
      working={subagent.state === 'working' && !asking}
      growing={false}
      asking={asking}
    />
  );
}
