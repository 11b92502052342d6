import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import type { ConversationState } from '@shared/transcript';

interface Props {
  pane: PaneState;
  conversation: ConversationState;
  focused: boolean;
}

export function Composer({ conversation }: Props): ReactNode {
  return <textarea aria-label="Message" defaultValue={conversation.draft} />;
}
