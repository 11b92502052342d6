// The latest turn: what was heard, the agent's tool cards, and its reply.
import '../../../transcript/transcript.css';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import type { ConversationState } from '@shared/transcript';
import { EntryView } from '../../../transcript/entries/EntryView';
import { loadMarkdown } from '../../../transcript/entries/Prose';
import { EntryActionsContext } from '../../../transcript/entry-actions';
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
  const entries = useMemo(
    () =>
      all.slice(
        Math.max(
          0,
          all.findLastIndex(({ kind }) => kind === 'user'),
        ),
      ),
    [all],
  );
  const log = useRef<HTMLDivElement>(null);
  // Earlier turns are in the transcript.
  const { shown, following, jump, hold } = useScrolling(log, entries, () => Promise.resolve());
  const [actions, link] = usePaneEntryActions(pane.id, hold, (usual) => ({
    openSubagent(id) {
      leaveVoiceMode(workbench);
      usual.openSubagent?.(id);
    },
  }));
  useEffect(loadMarkdown, []);

  const last = entries.at(-1);
  return (
    <EntryActionsContext value={actions}>
      <TranscriptFrame label="This turn" log={log} following={following} jump={jump} link={link}>
        {!last && (
          <div className="empty">
            <h2>Talk to {conversation.provider_name}</h2>
            <p>Hold Space or the button while you talk, and let go to send. Replies are read aloud.</p>
          </div>
        )}
        {shown
          .filter(({ kind }) => kind !== 'thinking')
          .map((entry) => (
            <EntryView
              key={entry.id}
              entry={entry}
              last={entry === last || entry.id === conversation.failure}
              growing={entry === last && conversation.working}
              asking={pane.approvals.length > 0 && entry.tool?.status === 'running'}
            />
          ))}
      </TranscriptFrame>
    </EntryActionsContext>
  );
}
