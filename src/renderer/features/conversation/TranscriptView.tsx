// An agent pane's transcript.
import '../../transcript/transcript.css';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import type { ConversationState, Entry } from '@shared/transcript';
import { loadMarkdown } from '../../transcript/entries/Prose';
import type { ConversationFeed } from '../../transcript/feed';
import { News } from '../../transcript/news';
import { TranscriptFrame } from '../../transcript/TranscriptFrame';
import { useScrolling } from '../../transcript/use-scrolling';
import { usePaneEntryActions } from '../../workbench/transcript/entry-actions';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { EmptyConversation } from './EmptyConversation';

interface Props {
  pane: PaneState;
  feed: ConversationFeed;
  conversation: ConversationState;
  showing: boolean;
}

/** The feed's entries, which stand still while nobody can see them. */
function useEntries(feed: ConversationFeed, seen: boolean): readonly Entry[] {
  const live = useStore(feed.store, (state) => (seen ? state.entries : undefined));
  const [kept, setKept] = useState(() => feed.store.getState().entries);
  if (live && live !== kept) setKept(live);
  return live ?? kept;
}

function announce(element: (Element & { ariaNotify?(text: string): void }) | null, text: string): void {
  element?.ariaNotify?.(text);
}

export function TranscriptView({ pane, feed, conversation, showing }: Props): ReactNode {
  const workbench = useWorkbench();
  const seen = useUi((state) => state.pageVisible) && showing;
  const entries = useEntries(feed, seen);
  const scrolling = useScrolling(entries, () => workbench.attempt(feed.loadEarlier()));
  const { log, last, jump } = scrolling;
  const [actions, link] = usePaneEntryActions(pane.id);

  const sought = useUi((state) =>
    state.sought?.pane === pane.id && showing ? state.sought.entry : undefined,
  );
  const oldest = entries[0]?.id;
  const approach = useEffectEvent((id: number, first: number): void => {
    if (id < first && feed.store.getState().more) return void workbench.attempt(feed.loadEarlier());
    workbench.set({ sought: null });
    requestAnimationFrame(() => scrolling.reveal(id));
  });
  useEffect(() => (sought && oldest ? approach(sought, oldest) : undefined), [sought, oldest]);
  useEffect(loadMarkdown, []);
  useEffect(() => {
    if (!seen) return undefined;
    const news = new News(feed.store.getState());
    return feed.store.subscribe((state) => {
      const { sent, speech } = news.take(state);
      if (sent) jump();
      for (const text of speech) announce(log.current, text);
    });
  }, [feed, seen, log, jump]);

  const asking = pane.approvals.length > 0 || Boolean(pane.sharing?.secret);
  return (
    <TranscriptFrame
      label="Conversation"
      scrolling={scrolling}
      actions={actions}
      link={link}
      working={conversation.working && !asking && !last?.problem}
      asking={asking}
      failure={conversation.failure}
    >
      <EmptyConversation pane={pane} name={conversation.provider_name} />
    </TranscriptFrame>
  );
}
