import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import type { ConversationState } from '@shared/transcript';
import type { ConversationFeed } from './feed';

interface Props {
  pane: PaneState;
  feed: ConversationFeed;
  conversation: ConversationState;
  showing: boolean;
}

export function TranscriptView({ feed }: Props): ReactNode {
  const entries = useStore(feed.store, (state) => state.entries);
  return (
    <div role="log" aria-label="Conversation" style={{ flex: 1, overflow: 'auto' }}>
      {entries.map(({ id, text }) => (
        <p key={id}>{text}</p>
      ))}
    </div>
  );
}
