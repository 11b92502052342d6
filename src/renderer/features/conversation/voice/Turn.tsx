// The latest turn: what was heard, the agent's tool cards, and its reply.
import '../../../transcript/transcript.css';
import { type ReactNode, useEffect } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import type { ConversationState } from '@shared/transcript';
import { loadMarkdown } from '../../../transcript/entries/Prose';
import type { ConversationFeed } from '../../../transcript/feed';
import { TranscriptFrame } from '../../../transcript/TranscriptFrame';
import { useScrolling } from '../../../transcript/use-scrolling';
import { usePaneEntryActions } from '../../../workbench/transcript/entry-actions';
import { useWorkbench } from '../../../workbench/workbench';
import { leaveVoiceMode } from './mode';

interface Props {
  pane: PaneState;
  feed: ConversationFeed;
  conversation: ConversationState;
}

export function Turn({ pane, feed, conversation }: Props): ReactNode {
  const workbench = useWorkbench();
  const all = useStore(feed.store, (state) => state.entries);
  const start = all.findLastIndex(({ kind }) => kind === 'user');
  const { shown, ...scrolling } = useScrolling(all.slice(Math.max(0, start)));
  const [actions, link] = usePaneEntryActions(pane.id, (usual) => ({
    openSubagent(id) {
      leaveVoiceMode(workbench);
      usual.openSubagent?.(id);
    },
  }));
  useEffect(loadMarkdown, []);

  return (
    <TranscriptFrame
      label="This turn"
      scrolling={{ ...scrolling, shown: shown.filter(({ kind }) => kind !== 'thinking') }}
      actions={actions}
      link={link}
      growing={conversation.working}
      asking={pane.approvals.length > 0}
      failure={conversation.failure}
    >
      <div className="empty">
        <h2>Talk to {conversation.provider_name}</h2>
        <p>Hold Space or the button while you talk, and let go to send. Replies are read aloud.</p>
      </div>
    </TranscriptFrame>
  );
}
