import type { ReactNode } from 'react';
import type { ViewerState } from '@shared/viewer';
import { InboxCount } from '../../features/inbox/InboxCount';
import { HOME, INBOX } from './route';

export function HomeTabs({ state, current }: { state: ViewerState; current: string }): ReactNode {
  const interrupted = state.workspaces.flatMap(({ panes }) =>
    panes.flatMap((pane) => (pane.interrupted ? pane.id : [])),
  );
  return (
    <nav className="phone-tabs" aria-label="Pages">
      <button aria-current={current === HOME} onClick={() => location.replace(HOME)}>
        Panes
      </button>
      <button aria-current={current === INBOX} onClick={() => location.replace(INBOX)}>
        Inbox
        <InboxCount events={state.inbox} interrupted={interrupted} />
      </button>
    </nav>
  );
}
