// The windows that extensions put beside the voice view, and their buttons.
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { VoiceWindow } from 'tandem-extension';
import type { PaneState } from '@shared/state';
import { useUi, useWorkbench } from '../../../workbench/workbench';
import { openVoiceWindow } from './mode';

function WindowButton({ pane, side }: { pane: PaneState; side: VoiceWindow }): ReactNode {
  const workbench = useWorkbench();
  const open = useUi((state) => state.voice[pane.id]?.window === side.id);
  const news = side.useNews?.(pane);
  const known = useRef(news);
  useEffect(() => {
    if (!Object.is(known.current, news)) openVoiceWindow(workbench, pane.id, side.id);
    known.current = news;
  }, [workbench, pane.id, side.id, news]);
  return (
    <button
      className="button"
      aria-pressed={open}
      aria-keyshortcuts={side.key?.toUpperCase()}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => openVoiceWindow(workbench, pane.id, open ? null : side.id)}
    >
      {side.title}
      {side.key && <kbd aria-hidden>{side.key.toUpperCase()}</kbd>}
    </button>
  );
}

/** Each window's hooks are its own, so one that replaces another under the same id must be mounted afresh. */
const keys = new WeakMap<VoiceWindow, number>();
let lastKey = 0;

function keyOf(side: VoiceWindow): number {
  const key = keys.get(side) ?? ++lastKey;
  keys.set(side, key);
  return key;
}

export function WindowButtons({ pane }: { pane: PaneState }): ReactNode {
  const sides = useUi((state) => state.contributions.voiceWindows);
  return sides.map((side) => <WindowButton key={keyOf(side)} pane={pane} side={side} />);
}

export function SideWindow({ pane, showing }: { pane: PaneState; showing: boolean }): ReactNode {
  const workbench = useWorkbench();
  const side = useUi((state) =>
    state.contributions.voiceWindows.find(({ id }) => id === state.voice[pane.id]?.window),
  );
  const visible = useUi((state) => showing && state.pageVisible);
  if (!side) return null;
  return (
    <section className="voice-window" aria-label={side.title}>
      <header>
        <h2 className="clip">{side.title}</h2>
        <button
          className="icon-button"
          aria-label={`Close ${side.title}`}
          onClick={() => openVoiceWindow(workbench, pane.id, null)}
        >
          <X />
        </button>
      </header>
      <side.View key={keyOf(side)} pane={pane} showing={visible} />
    </section>
  );
}
