import './agent/agent.css';
import type { ReactNode } from 'react';
import type { ViewerState } from '@shared/viewer';
import { type InboxActions, InboxList } from '../../features/inbox/InboxList';
import { PhoneApproval } from './agent/Approvals';
import { ask, attempt } from './ask';
import { paneLink } from './route';

export function InboxPage({ state: { inbox, workspaces, grant } }: { state: ViewerState }): ReactNode {
  const actions: InboxActions = {
    form: (approval) => <PhoneApproval approval={approval} behind={0} />,
    goOn: (panes) => panes.forEach((id) => void attempt(ask('panes.continue', { id }))),
    markAllRead: () => void attempt(ask('inbox.read', { ids: inbox.map(({ id }) => id) })),
  };
  return (
    <InboxList
      events={inbox}
      workspaces={workspaces}
      open={(pane, source) => location.assign(paneLink(pane, source === 'drawer' ? 'drawer' : undefined))}
      actions={grant === 'view' ? undefined : actions}
    />
  );
}
