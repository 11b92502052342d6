// The windows that extensions put beside the voice view, and their buttons.
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { VoiceWindow } from 'tandem-extension';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import { IconButton } from '../../../ui/IconButton';
import { keyOf } from '../../../ui/live-list';
import { useAdded } from '../../../workbench/added';
import { useUi } from '../../../workbench/workbench';
import { openVoiceWindow, voiceMode, voiceWindows } from './mode';

function WindowButton({ pane, side }: { pane: PaneState; side: VoiceWindow }): ReactNode {
  const open = useStore(voiceMode, ({ window }) => window === side.id);
  const news = side.useNews?.(pane);
  const known = useRef(news);
  useEffect(() => {
    if (!Object.is(known.current, news)) openVoiceWindow(pane.id, side.id);
    known.current = news;
  }, [pane.id, side.id, news]);
  return (
    <button
      className="button"
      aria-pressed={open}
      aria-keyshortcuts={side.key?.toUpperCase()}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => openVoiceWindow(pane.id, open ? null : side.id)}
    >
      {side.title}
      {side.key && <kbd aria-hidden>{side.key.toUpperCase()}</kbd>}
    </button>
  );
}

export function WindowButtons({ pane }: { pane: PaneState }): ReactNode {
  const sides = useAdded(voiceWindows);
  return sides.map((side) => <WindowButton key={keyOf(side)} pane={pane} side={side} />);
}

export function SideWindow({ pane, showing }: { pane: PaneState; showing: boolean }): ReactNode {
  const open = useStore(voiceMode, ({ window }) => window);
  const side = useAdded(voiceWindows).find(({ id }) => id === open);
  const visible = useUi((state) => showing && state.pageVisible);
  if (!side) return null;
  return (
    <section className="voice-window" aria-label={side.title}>
      <header>
        <h2 className="clip">{side.title}</h2>
        <IconButton icon={X} label={`Close ${side.title}`} onClick={() => openVoiceWindow(pane.id, null)} />
      </header>
      <side.View key={keyOf(side)} pane={pane} showing={visible} />
    </section>
  );
}
