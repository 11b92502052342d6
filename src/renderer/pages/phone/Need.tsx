// Says why the open pane needs the person, where nothing else on the page does.
import type { ReactNode } from 'react';
import type { WatchedPane } from '@shared/viewer';
import { ask, attempt } from './ask';
import { useConnection } from './connection';
import { drawerNeedsYou, type Part, showPart } from './route';

function explainsItself(pane: WatchedPane, part: Part): boolean {
  if (pane.approvals.length > 0) return true;
  if (part === 'drawer') return drawerNeedsYou(pane);
  // A conversation's composer warns of the drawer's password prompt, and a terminal has a box for its own.
  if (pane.sharing?.secret) return part === 'main' && pane.view === 'agent';
  return part === 'main' && Boolean(pane.terminalSharing?.secret);
}

/** A conversation says this itself, in its transcript. */
function Stopped({ pane: { id, interrupted } }: { pane: WatchedPane }): ReactNode {
  const watching = useConnection(({ state }) => state?.grant === 'view');
  return (
    <div className="phone-notice phone-need">
      <p>
        {interrupted
          ? 'The agent was interrupted in mid-turn.'
          : 'The agent is resumed when it is sent a message.'}
      </p>
      {interrupted && !watching && (
        <button className="button" onClick={() => void attempt(ask('panes.continue', { id }))}>
          Continue
        </button>
      )}
    </div>
  );
}

export function Need({ pane, part }: { pane: WatchedPane; part: Part }): ReactNode {
  const { status, statusMessage, sharing } = pane;
  const inDrawer = drawerNeedsYou(pane);
  if (pane.dormant || (pane.interrupted && pane.view === 'term')) return <Stopped pane={pane} />;
  if (pane.interrupted || status !== 'needs_input' || !statusMessage || explainsItself(pane, part))
    return null;
  return (
    <div className="phone-notice phone-need">
      <p role="alert">
        {statusMessage}
        {sharing?.secret && ' in the shared shell. Do not type it here.'}
      </p>
      {inDrawer && (
        <button className="button" onClick={() => showPart(pane.id, 'drawer')}>
          Go there
        </button>
      )}
    </div>
  );
}
