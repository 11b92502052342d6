// One subagent's steps, drawn and scrolled as a conversation's are.
import '../../transcript/transcript.css';
import { type ReactNode, useRef } from 'react';
import type { SubagentSummary } from '@shared/api/subagents';
import { EntryView } from '../../transcript/entries/EntryView';
import { EntryActionsContext } from '../../transcript/entry-actions';
import { TranscriptFrame } from '../../transcript/TranscriptFrame';
import { useScrolling } from '../../transcript/use-scrolling';
import type { PanelProps } from '../../workbench/outlets';
import { usePaneEntryActions } from '../../workbench/transcript/entry-actions';
import { useSteps } from './use-steps';

export function Steps({ pane, subagent, showing }: PanelProps & { subagent: SubagentSummary }): ReactNode {
  const steps = useSteps(pane.id, subagent, showing);
  const log = useRef<HTMLDivElement>(null);
  // There are no earlier steps to load: `useSteps` has all that are kept.
  const { shown, following, jump, hold } = useScrolling(log, steps, () => Promise.resolve());
  // Card actions are for entries of the pane's own transcript, which a step is not.
  const [actions, link] = usePaneEntryActions(pane.id, hold, () => ({ cardActions: undefined }));
  const asking = pane.approvals.some((approval) => approval.subagent === subagent.label);
  return (
    <EntryActionsContext value={actions}>
      <TranscriptFrame
        label={`Steps of ${subagent.label}`}
        log={log}
        following={following}
        jump={jump}
        link={link}
      >
        {shown.map((entry) => (
          <EntryView key={entry.id} entry={entry} asking={asking && entry.tool?.status === 'running'} />
        ))}
        {subagent.state === 'working' && !asking && shown.at(-1) === steps.at(-1) && (
          <p className="transcript-working">Working…</p>
        )}
      </TranscriptFrame>
    </EntryActionsContext>
  );
}
