// An agent pane's conversation. It fills the flex column between the page's bar and its tabs.
import './agent.css';
import { type ReactNode, useCallback } from 'react';
import { useStore } from 'zustand';
import type { WatchedPane } from '@shared/viewer';
import type { ConversationFeed } from '../../../transcript/feed';
import { ask, attempt } from '../ask';
import { useCanType } from '../connection';
import { Composer } from './Composer';
import { Log } from './Log';

export function AgentPage({ pane, feed }: { pane: WatchedPane; feed: ConversationFeed }): ReactNode {
  const { id } = pane;
  const canType = useCanType();
  const { conversation, entries } = useStore(feed.store);
  const retry = useCallback(
    async (fresh: boolean) => {
      await attempt(ask('conversation.retry', { id, fresh }));
    },
    [id],
  );
  if (!conversation) return <output className="empty muted">Loading the conversation…</output>;

  const asking = pane.status === 'needs_input';
  return (
    <>
      <Log
        pane={pane}
        label="Conversation"
        entries={entries}
        working={conversation.working}
        failure={conversation.failure}
        asking={asking}
        loadEarlier={() => feed.loadEarlier()}
        retry={canType ? retry : undefined}
      >
        <div className="empty">
          <h2>{conversation.provider_name}</h2>
          <p>
            {canType
              ? 'Ask a question or describe a task below.'
              : 'Nothing has been said yet. It will appear here.'}
          </p>
        </div>
      </Log>
      {canType ? (
        <Composer pane={pane} conversation={conversation} />
      ) : (
        <p className="phone-composer muted">
          {asking && 'The agent is waiting for an answer. '}This device can only watch. That can be changed on
          the desktop.
        </p>
      )}
    </>
  );
}
