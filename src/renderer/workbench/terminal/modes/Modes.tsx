// Shows the keyboard mode that a terminal is in, if any.
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { KeyboardMode, TerminalView } from '../../../terminal/terminal-view';
import { CopyLayer } from './CopyLayer';
import { QuickLayer } from './QuickLayer';

export function Modes({ view }: { view: TerminalView }): ReactNode {
  const [{ mode, count }, set] = useState<{ mode?: KeyboardMode | undefined; count: number }>({ count: 0 });
  /** Until it is aborted, copy mode takes the keyboard whenever its terminal is given that. */
  const leaving = useRef<AbortController>(undefined);
  useEffect(
    () =>
      view.modeWanted.on((wanted) => {
        leaving.current?.abort();
        const change = (): void => set((last) => ({ mode: wanted, count: last.count + 1 }));
        // The next key must find the mode there.
        if (wanted) flushSync(change);
        else change();
        if (
          !wanted &&
          document.activeElement
            ?.closest('.keyboard-mode')
            ?.parentElement?.contains(view.terminal.element ?? null)
        )
          view.terminal.focus();
      }),
    [view],
  );
  useEffect(() => {
    const { element, textarea } = view.terminal;
    if (mode?.name !== 'copy') return undefined;
    const over = new AbortController();
    const layer = (): HTMLElement | null | undefined =>
      element?.closest('.surface')?.querySelector('.keyboard-mode');
    textarea?.addEventListener('focus', () => layer()?.focus(), over);
    element?.addEventListener('pointerdown', () => view.modeWanted.emit(undefined), over);
    leaving.current = over;
    return () => over.abort();
  }, [view, mode, count]);
  const leave = (): void => view.modeWanted.emit(undefined);
  if (mode?.name === 'copy') return <CopyLayer key={count} view={view} leave={leave} at={mode.at} />;
  return mode && <QuickLayer key={count} view={view} leave={leave} />;
}
