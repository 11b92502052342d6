// Says why the open pane needs the person, where nothing else on the page does.
import type { ReactNode } from 'react';
import type { WatchedPane } from '@shared/viewer';
import { drawerNeedsYou, type Part, showPart } from './route';

export function Need({ pane, part }: { pane: WatchedPane; part: Part }): ReactNode {
  const { status, statusMessage, approvals, sharing, view } = pane;
  const inDrawer = drawerNeedsYou(pane);
  // An approval is its own explanation, the drawer has its own line, and a conversation's composer warns of a password.
  const saidElsewhere =
    approvals.length > 0 ||
    (inDrawer && part === 'drawer') ||
    (sharing?.secret && view === 'agent' && part === 'main');
  if (status !== 'needs_input' || !statusMessage || saidElsewhere) return null;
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
