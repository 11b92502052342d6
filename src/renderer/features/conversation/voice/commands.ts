import type { VOICE_COMMANDS } from '@shared/commands/agents';
import { onPane } from '../../../workbench/commands/action';
import { converses, setDrawerFocused } from '../../../workbench/current';
import { goToPane } from '../../../workbench/layout/actions';
import type { Action } from '../../../workbench/workbench';
import { enterVoiceMode, leaveVoiceMode } from './mode';

export const voiceActions: Record<keyof typeof VOICE_COMMANDS, Action> = {
  'voice.toggle': onPane((workbench, pane) => {
    if (!converses(pane))
      return workbench.set({ error: 'Voice mode needs a conversation. Start one with New Agent.' });
    if (workbench.state.voice[pane.id]) leaveVoiceMode(workbench);
    else enterVoiceMode(workbench, pane.id);
    setDrawerFocused(workbench, pane, false);
    return goToPane(workbench, pane.id);
  }),
};
