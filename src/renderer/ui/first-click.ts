// One gesture closes one thing, even if it is a double click or a key that is held.
import type { MouseEvent } from 'react';
import type { BindableId } from '@shared/commands';

export function isClosing(command: BindableId): boolean {
  return command === 'pane.close' || command === 'tab.close' || command === 'workspace.close';
}

/**
 * A click handler for a button that removes what it is on. The second half of a double click is ignored, because by
 * then the neighbour's button has moved under the pointer.
 */
export function onFirstClick(action: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) action();
  };
}
