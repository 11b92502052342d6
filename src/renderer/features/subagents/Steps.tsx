// One subagent's steps, drawn and scrolled as a conversation's are.
import '../../transcript/transcript.css';
import { type ReactNode, useRef, useState } from 'react';
import type { SubagentSummary } from '@shared/api/subagents';
import { subagentName } from '@shared/wording';
import type { HoveredLink } from '../../terminal/links';
import { EntryView } from '../../transcript/entries/EntryView';
import { EntryHostContext } from '../../transcript/entries/host';
import { TranscriptFrame } from '../../transcript/TranscriptFrame';
import { useScrolling } from '../../transcript/use-scrolling';
import type { PanelProps } from '../../workbench/panels/panel';
import { useWorkbench } from '../../workbench/workbench';
import { paneHost } from '../conversation/pane-host';
import { useSteps } from './use-steps';

export function Steps({ pane, subagent, showing }: PanelProps & { subagent: SubagentSummary }): ReactNode {
  const workbench = useWorkbench();
  const steps = useSteps(pane.id, subagent, showing);
  const log = useRef<HTMLDivElement>(null);
  // All that are kept have been read.
  const { shown, following, jump, hold } = useScrolling(log, steps, () => Promise.resolve());
  const [link, setLink] = useState<HoveredLink>();
  const [host] = useState(() => {
    const made = paneHost(workbench, pane.id, { onFold: hold, onLink: setLink });
    // A card action takes its card for an entry of the pane's own transcript, which a step is not.
    delete made.cardActions;
    return made;
  });
  const asking = pane.approvals.some(({ summary }) => summary.startsWith(subagentName(subagent.label)));
  return (
    <EntryHostContext value={host}>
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
    </EntryHostContext>
  );
}
