// Which job or subagent each pane's page shows.
import { create } from 'zustand';
import type { PaneId } from '@shared/ids';

export interface Choice {
  job?: string | undefined;
  subagent?: string | undefined;
}

export const useChosen = create<Record<PaneId, Choice>>(() => ({}));

export const choose = (pane: PaneId, choice: Choice): void => useChosen.setState({ [pane]: choice });
