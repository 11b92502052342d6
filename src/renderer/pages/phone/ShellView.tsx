// Any shell, live, at the size that it has on the desktop: a phone never resizes it. It fills the flex column it is in.
import './shell.css';
import type { Terminal } from '@xterm/xterm';
import { ArrowDownToLine, Copy, MoveHorizontal } from 'lucide-react';
import { type ReactNode, use, useEffect, useRef, useState } from 'react';
import type { ShellState } from '@shared/state';
import type { Theme } from '@shared/themes';
import type { WatchedPane } from '@shared/viewer';
import { createTerminal, loadFont, themeOptions } from '../../terminal/xterm';
import { useCanType } from './connection';
import { keepFocus } from './KeyRow';
import { type Pan, pan, type Position } from './pan';
import { useTheme } from './scheme';
import { TextSheet } from './TextSheet';
import { Turn } from './Turn';
import { Typing } from './Typing';
import { watch } from './watch';

const SCROLLBACK_LINES = 5000;
/** Legible at arm's length, with some fifty columns across a phone. */
const FONT_PX = 12;
const OPTIONS = {
  scrollback: SCROLLBACK_LINES,
  fontSize: FONT_PX,
  disableStdin: true,
  showCursorImmediately: true,
};
const font = loadFont();

function recolour(terminal: Terminal, theme: Theme): void {
  Object.assign(terminal.options, themeOptions(theme));
}

export function ShellView({ pane, shell }: { pane: WatchedPane; shell: ShellState }): ReactNode {
  use(font);
  const page = useRef<HTMLElement>(null);
  const spacer = useRef<HTMLDivElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<{ terminal: Terminal; panner: Pan }>();
  const [{ fitted, scrolledBack }, setPosition] = useState<Position>({ fitted: false, scrolledBack: false });
  const [selecting, setSelecting] = useState(false);
  const theme = useTheme();
  const canType = useCanType();
  const sharing = shell.id === pane.sharedShell?.id ? pane.sharing : pane.terminalSharing;

  useEffect(() => {
    if (!page.current || !spacer.current || !host.current) return undefined;
    const terminal = createTerminal(OPTIONS);
    terminal.open(host.current);
    terminal.textarea?.setAttribute('disabled', '');
    const stop = new AbortController();
    const parts = { page: page.current, host: host.current, spacer: spacer.current };
    setView({ terminal, panner: pan(terminal, parts, setPosition, stop.signal) });
    return () => {
      stop.abort();
      terminal.dispose();
    };
  }, []);

  useEffect(() => {
    if (view) recolour(view.terminal, theme);
  }, [view, theme]);

  // An agent's text interface keeps its cursor at its question or its input line.
  const asking = shell.id === pane.shell?.id && (pane.provider !== null || pane.status === 'needs_input');
  useEffect(() => view?.panner.setAsking(asking), [view, asking]);

  useEffect(() => view && watch(shell.id, view.terminal), [view, shell.id, shell.generation]);

  return (
    <>
      <div className="phone-window">
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
        <section className="phone-terminal" aria-label="Terminal" tabIndex={0} ref={page}>
          <div>
            <div className="phone-screen" ref={host} />
            <div ref={spacer} />
          </div>
        </section>
        {scrolledBack && (
          <button
            className="button phone-latest"
            onMouseDown={keepFocus}
            onClick={() => view?.panner.toCursor()}
          >
            <ArrowDownToLine /> Latest
          </button>
        )}
      </div>
      <div className="phone-tools">
        <Turn shell={shell} sharing={sharing} />
        <button
          className="phone-tool"
          aria-label="Fit to width"
          title="Fit to width"
          aria-pressed={fitted}
          onMouseDown={keepFocus}
          onClick={() => view?.panner.setFitted(!fitted)}
        >
          <MoveHorizontal />
        </button>
        <button
          className="phone-tool"
          aria-label="Select and copy"
          title="Select and copy"
          onClick={() => setSelecting(true)}
        >
          <Copy />
        </button>
      </div>
      {canType && shell.exitCode === null && (
        <Typing
          key={shell.generation}
          shell={shell}
          sharing={sharing}
          bracketedPaste={() => view?.terminal.modes.bracketedPasteMode ?? false}
          onSent={() => view?.panner.toCursor()}
        />
      )}
      {selecting && view && <TextSheet terminal={view.terminal} onClose={() => setSelecting(false)} />}
    </>
  );
}
