// The phone page: pairs, then lists panes and shows one.
import { X } from 'lucide-react';
import { lazy, type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { Grant } from '@shared/api/devices';
import type { InboxEvent } from '@shared/api/inbox';
import type { PaneId } from '@shared/ids';
import type { ViewerState } from '@shared/viewer';
import { applyTheme } from '../../ui/theme';
import { ask } from './ask';
import { Bar } from './Bar';
import { connect, link, useConnection } from './connection';
import { Fetched } from './Fetched';
import { MAY } from './grants';
import { Home } from './Home';
import { HomeTabs } from './HomeTabs';
import { Pairing } from './Pairing';
import { PanePage } from './PanePage';
import { goHome, HOME, INBOX, type Route, useRoute } from './route';
import { useTheme } from './scheme';

const InboxPage = lazy(async () => ({ default: (await import('./InboxPage')).InboxPage }));

function GrantNotice({ grant }: { grant: Grant }): ReactNode {
  const [seen, setSeen] = useState<Grant | undefined>(grant);
  if (seen && grant !== seen) setSeen(undefined);
  if (seen) return null;
  return (
    <div className="phone-notice">
      <p role="alert">Changed on the desktop: this device can now {MAY[grant]}.</p>
      <button className="phone-tool" aria-label="Dismiss" onClick={() => setSeen(grant)}>
        <X />
      </button>
    </div>
  );
}

/** Why Tandem, although it can be reached, refuses the page's stream or its terminal's feed. */
function useRefusal(): string | undefined {
  const cause = useStore(link.state, (state) => ('cause' in state ? state.cause : undefined));
  return useConnection(({ feedDown }) => cause ?? feedDown?.refusal);
}

function RefusalNotice(): ReactNode {
  const refusal = useRefusal();
  return (
    refusal && (
      <p className="phone-notice phone-refusal" role="alert">
        {refusal} This page keeps trying.
      </p>
    )
  );
}

function Waiting(): ReactNode {
  const lost = useStore(link.state, ({ phase }) => phase === 'broken');
  const refusal = useRefusal();
  return (
    <>
      <Bar title="Tandem" />
      <main className="empty">
        {refusal && (
          <>
            <h2>Tandem refused this page</h2>
            <p role="alert">{refusal} This page keeps trying.</p>
          </>
        )}
        {lost && !refusal && (
          <>
            <h2>Tandem cannot be reached</h2>
            <p>Check that your computer is awake and on the same network. This page keeps trying.</p>
          </>
        )}
      </main>
    </>
  );
}

function PaneGone(): ReactNode {
  return (
    <>
      <Bar title="Tandem" back />
      <main className="empty">
        <h2>This pane is no longer available</h2>
        <p>It was closed or made private on the desktop.</p>
        <button className="button" onClick={goHome}>
          Show the other panes
        </button>
      </main>
    </>
  );
}

/** What has happened in the pane that is open counts as read. */
function Reading({ pane, events }: { pane: PaneId; events: readonly InboxEvent[] }): null {
  const unread = events
    .flatMap(({ id, block_id, read, waiting }) => (block_id === pane && !read && !waiting ? id : []))
    .join();
  // If the call is lost, the events stay unread, which is true enough.
  useEffect(
    () => void (unread && Promise.allSettled([ask('inbox.read', { ids: unread.split(',') })])),
    [unread],
  );
  return null;
}

function Inbox({ state }: { state: ViewerState }): ReactNode {
  return (
    <>
      <Bar title="Inbox" />
      <main className="phone-list phone-inbox">
        <Fetched>
          <InboxPage state={state} />
        </Fetched>
      </main>
      <HomeTabs state={state} current={INBOX} />
    </>
  );
}

function Paired({ route }: { route: Route }): ReactNode {
  const state = useConnection((connection) => connection.state);
  if (!state) return <Waiting />;
  const pane = state.workspaces.flatMap(({ panes }) => panes).find(({ id }) => id === route.pane);
  return (
    <>
      {pane && state.grant !== 'view' && <Reading pane={pane.id} events={state.inbox} />}
      <GrantNotice grant={state.grant} />
      <RefusalNotice />
      {pane && <PanePage key={pane.id} pane={pane} part={route.part} />}
      {!pane && (route.pane ? <PaneGone /> : route.inbox ? <Inbox state={state} /> : <Home state={state} />)}
    </>
  );
}

export function Phone(): ReactNode {
  const route = useRoute();
  const theme = useTheme();
  const pairing = useConnection((connection) => connection.pairing);
  useLayoutEffect(() => {
    applyTheme(theme);
    document.querySelector('meta[name=theme-color]')?.setAttribute('content', theme.background);
  }, [theme]);

  const paired = (): void => {
    // Replacing the address keeps the code out of the browser's history.
    if (route.code) location.replace(HOME);
    void connect();
  };
  if (route.code) {
    return (
      <Pairing key={route.code} title="Pair this device" code={route.code} onPaired={paired}>
        {pairing === 'paired' && (
          <button type="button" className="button" onClick={paired}>
            Keep the access it already has
          </button>
        )}
      </Pairing>
    );
  }
  if (pairing !== 'paired') {
    const title = pairing === 'revoked' ? 'This device’s access was revoked' : 'Not paired yet';
    return <Pairing title={title} code={null} onPaired={paired} />;
  }
  return <Paired route={route} />;
}
