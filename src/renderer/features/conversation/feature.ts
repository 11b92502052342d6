// An agent's conversation as a pane's body: its transcript, its composer with the attachments, and voice mode.
import type { PaneId } from '@shared/ids';
import { isConversation } from '../../workbench/current';
import { type Action, type Feature, onPane, type Workbench } from '../../workbench/workbench';
import { attachFiles, attachFolder } from './attachments/choose';
import type { Tray } from './attachments/tray';
import { takeQuote } from './composer/selection';
import { drafts } from './composer/use-draft';
import { ConversationPane } from './ConversationPane';
import { toggleVoiceMode } from './voice/mode';
import { LeaveVoiceButton } from './voice/VoiceButton';

function onTray(act: (workbench: Workbench, tray: Tray) => Promise<void>): Action {
  return (workbench, pane) => {
    const tray = pane && drafts.get(workbench.keyOf(pane.id))?.tray;
    if (tray) return act(workbench, tray);
    return workbench.set({
      error: 'Files are attached in a conversation. In a terminal, drop them to type their paths.',
    });
  };
}

export function attachPath(workbench: Workbench, pane: PaneId, path: string): void {
  void drafts.get(workbench.keyOf(pane))?.tray.add([path]);
}

export const conversation = {
  commands: {
    'attach.files': onTray(attachFiles),
    'attach.folder': onTray(attachFolder),
    'voice.toggle': onPane(toggleVoiceMode),
  },
  paneView: { matches: isConversation, View: ConversationPane },
  outlets: { paneButtons: LeaveVoiceButton },
  takeQuote,
} satisfies Feature;
