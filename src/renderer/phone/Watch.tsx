// One shell, live and read-only, at the size it has on the desktop. Watching never resizes it.
import type { Terminal } from '@xterm/xterm';
import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Theme } from '@shared/themes';
import { createTerminal, paint, xtermTheme } from '../terminal/xterm';
import { type FeedStatus, follow } from './follow';
import { pan } from './pan';

const STATUS_WORDS: Record<FeedStatus, string> = {
  connecting: 'Connecting…',
  live: 'Live',
  exited: 'Exited',
  gone: 'Closed',
  revoked: 'Revoked',
};
const SCROLLBACK_LINES = 5000;

interface Props {
  shell: string;
  label: string;
  theme: Theme;
  onRevoked: () => void;
}

export function Watch({ shell, label, theme, onRevoked }: Props): ReactNode {
  const page = useRef<HTMLElement>(null);
  const spacer = useRef<HTMLDivElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const terminal = useRef<Terminal>(null);
  const [status, setStatus] = useState<FeedStatus>('connecting');
  const report = useEffectEvent((next: FeedStatus) => (next === 'revoked' ? onRevoked() : setStatus(next)));

  useEffect(() => {
    if (!page.current || !spacer.current || !host.current) return undefined;
    const view = createTerminal({ scrollback: SCROLLBACK_LINES, fontSize: 12, disableStdin: true });
    view.open(host.current);
    // A tap must not bring up a keyboard that can type nothing.
    view.textarea?.setAttribute('inputmode', 'none');
    terminal.current = view;
    const stop = new AbortController();
    pan(view, page.current, spacer.current, stop.signal);
    const drained = (): Promise<void> => new Promise((resolve) => view.write('', resolve));
    void follow(shell, { event: (event) => paint(view, event), status: report }, drained, stop.signal);
    return () => {
      stop.abort();
      view.dispose();
    };
  }, [shell]);

  useEffect(() => {
    if (terminal.current) terminal.current.options.theme = xtermTheme(theme);
  }, [theme]);

  return (
    <>
      <header className="phone-bar">
        <a className="phone-back" href="#panes" aria-label="All panes">
          <ChevronLeft />
        </a>
        <h1 className="clip">{label}</h1>
        <output className="phone-live" data-status={status}>
          {STATUS_WORDS[status]}
        </output>
      </header>
      {status === 'gone' && (
        <main className="empty">
          <h2>This shell is no longer available</h2>
          <p>It was closed or made private on the desktop.</p>
          <a className="button" href="#panes">
            All panes
          </a>
        </main>
      )}
      <main className="phone-terminal" hidden={status === 'gone'} ref={page}>
        <div>
          <div className="phone-screen" ref={host} />
          <div ref={spacer} />
        </div>
      </main>
    </>
  );
}
