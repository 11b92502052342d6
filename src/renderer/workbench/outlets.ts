// What a panel is. The page's list of them is `UiState.panels`, to which more can be added at any time.
import type { ComponentType } from 'react';
import type { PaneState } from '@shared/state';
import type { UiState } from './workbench';

export interface PanelProps {
  pane: PaneState;
  /** False while its pane or the window is hidden, when it should do no work. */
  showing: boolean;
}

export interface Panel {
  id: string;
  title: string;
  /** The name of the extension that added it. */
  extension?: string;
  icon: ComponentType;
  /** Whether it has anything to show for a pane. If not, it is not offered there. */
  available(pane: PaneState, state: UiState): boolean;
  /** Whether it carries a dot. */
  active(pane: PaneState, state: UiState): boolean;
  /** Mounted only while the panel is open. It may be lazy. */
  View: ComponentType<PanelProps>;
}
