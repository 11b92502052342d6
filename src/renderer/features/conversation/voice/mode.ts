// Which pane is in voice mode, and the side window that it shows. There is one microphone, so there is one such pane.
import type { Undo, VoiceWindow } from 'tandem-extension';
import { createStore, useStore } from 'zustand';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { addTo, liveList } from '../../../ui/live-list';
import { isConversation } from '../../../workbench/current';
import { goToPane, setDrawerFocused } from '../../../workbench/keyboard';
import { useWorkbench, type Workbench } from '../../../workbench/workbench';

/** `pane` is as `Workbench.keyOf` gives it. */
export const voiceMode = createStore<{ pane?: PaneId; window: string | null }>(() => ({ window: null }));

/** The side windows that extensions have added. */
export const voiceWindows = liveList<VoiceWindow>();

export const inVoiceMode = (pane: string): boolean => voiceMode.getState().pane === pane;

export function useVoiceMode(pane: PaneId): boolean {
  const key = useWorkbench().keyOf(pane);
  return useStore(voiceMode, (mode) => mode.pane === key);
}

/** False if the pane is not in voice mode. */
export function openVoiceWindow(pane: string, window: string | null): boolean {
  if (inVoiceMode(pane)) voiceMode.setState({ window });
  return inVoiceMode(pane);
}

export function addVoiceWindow(window: VoiceWindow): Undo {
  if (voiceWindows.getState().some(({ id }) => id === window.id))
    throw new Error(`The voice window id "${window.id}" is taken.`);
  return addTo(voiceWindows, window);
}

export function leaveVoiceMode(workbench: Workbench): void {
  voiceMode.setState({ pane: undefined, window: null });
  workbench.set({ panelsHidden: null });
}

export async function toggleVoiceMode(workbench: Workbench, pane: PaneState): Promise<void> {
  if (!isConversation(pane))
    return workbench.set({ error: 'Voice mode needs a conversation. Start one with New Agent.' });
  if (inVoiceMode(workbench.keyOf(pane.id))) leaveVoiceMode(workbench);
  else {
    voiceMode.setState({ pane: workbench.keyOf(pane.id), window: null });
    workbench.set({ panelsHidden: { pane: pane.id, reason: 'Panels are hidden in voice mode.' } });
  }
  setDrawerFocused(workbench, pane, false);
  await goToPane(workbench, pane.id);
}
