// When the composer takes the keyboard. The transcript and an approval keep it once the person has put it there.
import { type RefObject, useLayoutEffect } from 'react';
import type { PaneState } from '@shared/state';
import { useWindowKeys } from '../../../ui/use-window-keys';
import { useUi } from '../../../workbench/workbench';

function isTyping({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === 'v' || (altKey && /^\S$/u.test(key));
  // Space presses a button, and scrolls anything else.
  if (key === ' ') return false;
  const choosing = target instanceof HTMLElement && target.matches('input, select');
  return !choosing && /^(.|Dead|Process)$/u.test(key);
}

export function useKeyboard(
  box: RefObject<HTMLTextAreaElement | null>,
  pane: PaneState,
  focused: boolean,
  onEscape: () => void,
): void {
  const wanted = useUi((state) => focused && state.dialog === null);
  // An approval that goes away may take the focused element with it.
  const approval = pane.approvals[0]?.id;
  useLayoutEffect(() => {
    if (wanted && !box.current?.closest('.pane-body')?.contains(document.activeElement)) box.current?.focus();
  }, [box, wanted, approval]);

  useWindowKeys((event) => {
    if (!wanted) return;
    const active = document.activeElement;
    const here = active === document.body || box.current?.closest('.pane-body')?.contains(active);
    if (!here || event.defaultPrevented || active?.closest(':read-write, :popover-open, .approval')) return;
    if (event.key === 'Escape') onEscape();
    // The key's text goes to whatever has the keyboard once this event is over.
    if (event.key === 'Escape' || isTyping(event)) box.current?.focus();
  });
}
