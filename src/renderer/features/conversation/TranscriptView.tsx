// An agent pane's transcript.
import '../../transcript/transcript.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import type { ConversationState, Entry } from '@shared/transcript';
import { EntryView } from '../../transcript/entries/EntryView';
import { loadMarkdown } from '../../transcript/entries/Prose';
import { EntryActionsContext } from '../../transcript/entry-actions';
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
  const log = useRef<HTMLDivElement>(null);
  const { shown, following, jump, hold } = useScrolling(log, entries, () =>
    workbench.attempt(feed.loadEarlier()),
  );
  const [actions, link] = usePaneEntryActions(pane.id, hold);

  useEffect(loadMarkdown, []);
  useEffect(() => {
    if (!seen) return undefined;
    const news = new News(feed.store.getState());
    return feed.store.subscribe((state) => {
      const { sent, speech } = news.take(state);
      if (sent) jump();
      for (const text of speech) announce(log.current, text);
    });
  }, [feed, seen, jump]);

  const last = entries.at(-1);
  const asking = pane.approvals.length > 0 || Boolean(pane.sharing?.secret);
  const working = conversation.working && !asking && !last?.problem;
  return (
    <EntryActionsContext value={actions}>
      <TranscriptFrame label="Conversation" log={log} following={following} jump={jump} link={link}>
        {!last && <EmptyConversation pane={pane} name={conversation.provider_name} />}
        {shown.map((entry) => (
          <EntryView
            key={entry.id}
            entry={entry}
            last={entry === last || entry.id === conversation.failure}
            growing={entry === last && working}
            asking={asking && entry.tool?.status === 'running'}
          />
        ))}
        {working && shown.at(-1) === last && <p className="transcript-working">Working…</p>}
      </TranscriptFrame>
    </EntryActionsContext>
  );
}
