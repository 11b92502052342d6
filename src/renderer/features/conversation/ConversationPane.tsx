// The body of an agent pane: its transcript, what it is asking, and the composer.
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import { ConversationFeed } from '../../transcript/feed';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { PaneApproval } from '../approvals/PaneApproval';
import { JobTray } from '../jobs/JobTray';
import { Composer } from './composer/Composer';
import { TranscriptView } from './TranscriptView';
import { VoiceView } from './voice/VoiceView';

interface Props {
  pane: PaneState;
  /** Whether the pane is on screen. */
  showing: boolean;
  /** The composer should have the keyboard whenever no dialog does. */
  focused: boolean;
}

export function ConversationPane({ pane, showing, focused }: Props): ReactNode {
  const { client } = useWorkbench();
  const [feed] = useState(() => new ConversationFeed(client, pane.id));
  useEffect(() => feed.follow(), [feed]);
  const conversation = useStore(feed.store, (state) => state.conversation);
  const voice = useUi((state) => pane.id in state.voice);
  if (!conversation) return null;
  if (voice)
    return (
      <VoiceView pane={pane} feed={feed} conversation={conversation} showing={showing} focused={focused} />
    );
  return (
    <>
      <TranscriptView pane={pane} feed={feed} conversation={conversation} showing={showing} />
      <JobTray pane={pane} />
      <PaneApproval pane={pane} />
      <Composer pane={pane} conversation={conversation} focused={focused && showing} />
    </>
  );
}
