// Whether the person has put the keyboard in one of a pane's panels, so that its terminal or composer leaves it there.
import { type FocusEvent, useState } from 'react';
import type { PaneId } from '@shared/ids';
import { useUi } from '../workbench';
import { isOpen } from './actions';

/** Gives that, and the pane's focus handler. A panel holds the keyboard until it closes, or the person leaves the pane or drawer. */
export function usePanelKeyboard(
  pane: PaneId,
  focused: boolean,
  inDrawer: boolean,
): [boolean, (event: FocusEvent) => void] {
  const [holder, setHolder] = useState<string>();
  const [last, setLast] = useState({ focused, inDrawer });
  const holding = useUi((state) => holder !== undefined && isOpen(state, pane, holder));
  if (holder !== undefined && !holding) setHolder(undefined);
  if (last.focused !== focused || last.inDrawer !== inDrawer) {
    setLast({ focused, inDrawer });
    // A click in a panel focuses its pane a moment later, and that is no reason to leave the panel.
    if (last.focused) setHolder(undefined);
  }
  return [holding, ({ target }) => setHolder(target.closest<HTMLElement>('[data-panel]')?.dataset.panel)];
}
