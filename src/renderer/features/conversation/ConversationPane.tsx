// The body of an agent pane: its transcript, what it is asking, and the composer.
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { ConversationFeed } from '../../transcript/feed';
import { Outlet } from '../../workbench/Outlet';
import type { PaneViewProps } from '../../workbench/outlets';
import { useWorkbench } from '../../workbench/workbench';
import { Composer } from './composer/Composer';
import { TranscriptView } from './TranscriptView';
import { useVoiceMode } from './voice/mode';
import { VoiceButton } from './voice/VoiceButton';
import { VoiceView } from './voice/VoiceView';

export function ConversationPane(props: PaneViewProps): ReactNode {
  const { pane, showing, focused } = props;
  const { client } = useWorkbench();
  const [feed] = useState(() => new ConversationFeed(client, pane.id));
  useEffect(() => feed.follow(), [feed]);
  const conversation = useStore(feed.store, (state) => state.conversation);
  const voice = useVoiceMode(pane.id);
  if (!conversation) return null;
  if (voice) return <VoiceView {...props} feed={feed} conversation={conversation} />;
  return (
    <>
      <TranscriptView pane={pane} feed={feed} conversation={conversation} showing={showing} />
      <Outlet name="paneActivity" pane={pane} />
      <Outlet name="paneQuestions" pane={pane} />
      <Composer pane={pane} conversation={conversation} focused={focused && showing}>
        <VoiceButton pane={pane} />
      </Composer>
    </>
  );
}
