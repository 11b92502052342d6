// Which panes are in voice mode, and the side window that each shows.
import type { PaneId } from '@shared/ids';
import type { Workbench } from '../../../workbench/workbench';

export interface VoiceMode {
  /** The id of the side window that is open. */
  window: string | null;
}

/** False if the pane is not in voice mode. */
export function openVoiceWindow(workbench: Workbench, pane: PaneId, window: string | null): boolean {
  const { voice } = workbench.state;
  if (!voice[pane]) return false;
  workbench.set({ voice: { ...voice, [pane]: { window } } });
  return true;
}

/** There is one microphone and one voice, so any other pane leaves it. */
export function enterVoiceMode(workbench: Workbench, pane: PaneId): void {
  workbench.set({ voice: { [pane]: { window: null } } });
}

export function leaveVoiceMode(workbench: Workbench): void {
  workbench.set({ voice: {} });
}
