// An agent pane in voice mode.
import './voice.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { ConversationState } from '@shared/transcript';
import type { ConversationFeed } from '../../../transcript/feed';
import { Outlet } from '../../../workbench/Outlet';
import type { PaneViewProps } from '../../../workbench/outlets';
import { useWorkbench } from '../../../workbench/workbench';
import { Queue } from '../composer/Queue';
import { useDraft } from '../composer/use-draft';
import { Controls } from './Controls';
import { VoiceSession } from './session';
import { SetUp, useMissing } from './SetUp';
import { SideWindow } from './SideWindows';
import { Turn } from './Turn';
import { useVoiceKeys } from './use-voice-keys';

interface Props extends PaneViewProps {
  feed: ConversationFeed;
  conversation: ConversationState;
}

export function VoiceView({ pane, feed, conversation, showing, focused }: Props): ReactNode {
  const workbench = useWorkbench();
  const view = useRef<HTMLElement>(null);
  const [session] = useState(() => new VoiceSession(workbench, pane.id, feed));
  useEffect(() => session.follow(), [session]);
  useVoiceKeys(view, pane, session, focused && showing);
  const missing = useMissing();
  const draft = useDraft(pane.id, conversation);
  const turn = useStore(feed.store, ({ entries }) => entries.findLast(({ kind }) => kind === 'user')?.id);
  return (
    <section ref={view} className="voice" data-keyboard aria-label="Voice mode" tabIndex={-1}>
      <div className="voice-stage">
        <Turn key={turn} pane={pane} feed={feed} conversation={conversation} />
        <SideWindow pane={pane} showing={showing} />
      </div>
      <SetUp missing={missing} />
      <Outlet name="paneQuestions" pane={pane} />
      <div className="voice-queue">
        <Queue
          conversation={conversation}
          onWithdraw={({ message_id, attachments }) =>
            void workbench.attempt(draft.withdraw(message_id, attachments?.length))
          }
          onSendNow={() => workbench.act('conversation.retry', { id: pane.id })}
        />
      </div>
      <Controls pane={pane} session={session} working={conversation.working} mute={Boolean(missing.voice)} />
    </section>
  );
}
