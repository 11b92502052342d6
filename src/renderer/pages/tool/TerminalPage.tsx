// One tool instance's terminal, filling the window.
import { FitAddon } from '@xterm/addon-fit';
import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';
import { ChevronLeft, RotateCw } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { PaneStatus } from '@shared/api/panes';
import { openableUrl } from '@shared/api/terminal';
import { DEFAULT_SETTINGS } from '@shared/settings/schema';
import type { Theme } from '@shared/themes';
import { type ShownInstance, TOOLS_PATH } from '@shared/tool-terminal';
import { disarm } from '../../terminal/paste-text';
import { Webgl } from '../../terminal/webgl';
import { createTerminal, loadFont, themeOptions } from '../../terminal/xterm';
import { Status } from '../../ui/Status';
import { KeyRow } from '../phone/KeyRow';
import { Session, type SessionState } from './session';
import { focusOnTap } from './tap-focus';

const BADGES: Record<SessionState['phase'], [PaneStatus, string]> = {
  connecting: ['working', 'Connecting'],
  connected: ['done', 'Connected'],
  retrying: ['needs_input', 'Reconnecting'],
  lost: ['failed', 'Disconnected'],
  exited: ['idle', 'Exited'],
  error: ['failed', 'Error'],
  revoked: ['failed', 'Revoked'],
};

await loadFont();

function openLink(_event: MouseEvent, text: string): void {
  const url = openableUrl(text);
  if (url) open(url, '_blank', 'noopener,noreferrer');
}

/** Gives the terminal, and the function that takes it away. */
function mount(host: HTMLElement): [Terminal, () => void] {
  const terminal = createTerminal({
    scrollback: DEFAULT_SETTINGS['terminal.scrollback'],
    fontSize: DEFAULT_SETTINGS['font.size'],
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.loadAddon(new WebLinksAddon(openLink));
  terminal.open(host);
  new Webgl(terminal, () => fit.fit()).acquire();
  const paste = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
    terminal.paste(disarm(event.clipboardData?.getData('text/plain') ?? ''));
  };
  terminal.element?.addEventListener('paste', paste, { capture: true });
  const sizes = new ResizeObserver(() => fit.fit());
  sizes.observe(host);
  const unmounted = new AbortController();
  focusOnTap(terminal, host, unmounted.signal);
  return [
    terminal,
    () => {
      unmounted.abort();
      sizes.disconnect();
      terminal.dispose();
    },
  ];
}

export function TerminalPage({ instance, theme }: { instance: ShownInstance; theme: Theme }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const live = useRef<{ terminal: Terminal; session: Session }>(undefined);
  const [{ phase, message }, setSessionState] = useState<SessionState>({ phase: 'connecting' });
  useEffect(() => {
    if (!host.current) return undefined;
    const [terminal, unmount] = mount(host.current);
    const session = new Session(instance.id, terminal, setSessionState);
    live.current = { terminal, session };
    session.connect();
    return () => {
      session.end();
      unmount();
    };
  }, [instance.id]);
  useEffect(() => {
    if (live.current) Object.assign(live.current.terminal.options, themeOptions(theme));
  }, [theme]);

  const [status, word] = BADGES[phase];
  const over = phase === 'lost' || phase === 'exited' || phase === 'error';
  return (
    <div className="tool-page">
      <title>{instance.name}</title>
      <header>
        <a
          className="icon-button"
          href={TOOLS_PATH}
          aria-label="All tool instances"
          title="All tool instances"
        >
          <ChevronLeft />
        </a>
        <h1 className="clip">{instance.name}</h1>
        <span className="clip muted spacer">{instance.connection}</span>
        <output aria-label="Status">
          <Status status={status} worded={word} />
        </output>
      </header>
      <main>
        <div ref={host} />
      </main>
      {phase === 'connected' && <KeyRow onKey={(key) => live.current?.session.press(key)} />}
      {message && (
        <footer>
          <p role="alert">{message}</p>
          {phase === 'revoked' && (
            <a className="button primary" href="/phone">
              Pair again
            </a>
          )}
          {over && (
            <button className="button primary" onClick={() => live.current?.session.connect()}>
              <RotateCw /> Reconnect
            </button>
          )}
        </footer>
      )}
    </div>
  );
}
