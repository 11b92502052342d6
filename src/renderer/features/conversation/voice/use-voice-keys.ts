// The keys of voice mode, while its pane has the keyboard.
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import { useUi, useWorkbench } from '../../../workbench/workbench';
import { leaveVoiceMode, openVoiceWindow, voiceMode, voiceWindows } from './mode';
import type { VoiceSession } from './session';

export function useVoiceKeys(
  view: RefObject<HTMLElement | null>,
  pane: PaneState,
  session: VoiceSession,
  focused: boolean,
): void {
  const workbench = useWorkbench();
  const wanted = useUi((state) => focused && state.dialog === null);
  const open = useStore(voiceMode, ({ window }) => window);
  // An approval or a side window that goes away may take the focused element with it.
  const approval = pane.approvals[0]?.id;
  useLayoutEffect(() => {
    if (wanted && !view.current?.contains(document.activeElement)) view.current?.focus();
  }, [view, wanted, approval, open]);

  const keyDown = useEffectEvent((event: KeyboardEvent) => {
    const key = event.key.toLowerCase();
    const { ctrlKey, metaKey, altKey, repeat, isTrusted } = event;
    const active = document.activeElement;
    const here = active === document.body || view.current?.contains(active);
    // A key that was typed ahead and is being replayed has been let go already.
    if (!here || !isTrusted || ctrlKey || metaKey || altKey || active?.closest(':read-write')) return;
    if (active?.closest('.approval') && (key === ' ' || key === 'escape')) {
      if (key === 'escape') view.current?.focus();
      return;
    }
    const side = voiceWindows.getState().find((each) => each.key?.toLowerCase() === key);
    if (key !== ' ' && key !== 'escape' && key !== 's' && !side) return;
    event.preventDefault();
    event.stopPropagation();
    if (repeat) return;
    if (key === ' ') session.press();
    else if (key === 's') session.stop();
    else if (key !== 'escape') openVoiceWindow(pane.id, side && side.id !== open ? side.id : null);
    else if (session.talk.store.getState().microphone === 'off') leaveVoiceMode(workbench);
    else session.talk.cancel();
  });

  useEffect(() => {
    if (!wanted) return undefined;
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener('keydown', (event) => keyDown(event), { signal, capture: true });
    addEventListener('keyup', ({ key }) => key === ' ' && session.talk.release(), { signal, capture: true });
    // Once the keyboard has gone, the key's release would never be seen.
    addEventListener('blur', () => session.talk.cancel(), { signal });
    return () => {
      listening.abort();
      session.talk.cancel();
    };
  }, [wanted, session]);
}
