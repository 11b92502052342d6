// Shows the keyboard mode that a terminal is in, if any.
import { type ReactNode, useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import type { KeyboardMode, TerminalView } from '../../../terminal/terminal-view';
import { CopyLayer } from './CopyLayer';
import { QuickLayer } from './QuickLayer';

export function Modes({ view }: { view: TerminalView }): ReactNode {
  const [{ mode, count }, set] = useState<{ mode?: KeyboardMode | undefined; count: number }>({ count: 0 });
  useEffect(
    () =>
      view.modeWanted.on((wanted) => {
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
  const leave = (): void => view.modeWanted.emit(undefined);
  if (mode?.name === 'copy') return <CopyLayer key={count} view={view} leave={leave} at={mode.at} />;
  return mode && <QuickLayer key={count} view={view} leave={leave} />;
}
