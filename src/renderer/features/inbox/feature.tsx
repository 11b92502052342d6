// The inbox in the window, and going on with interrupted agents.
import { Inbox, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { InboxEvent } from '@shared/api/inbox';
import type { PaneId } from '@shared/ids';
import { panesIn } from '@shared/layout';
import { isOnScreen } from '@shared/notifications';
import type { AppState } from '@shared/state';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { currentWorkspace } from '../../workbench/current';
import { Modal } from '../../workbench/dialogs/Modal';
import { goToPane } from '../../workbench/keyboard';
import { Outlet } from '../../workbench/Outlet';
import { type Feature, onPane, useUi, useWorkbench, type Workbench } from '../../workbench/workbench';
import { InboxCount } from './InboxCount';
import { InboxList } from './InboxList';

/** A result that has been on the person's screen for this long has been read. */
const READING_MS = 1500;

const interruptedIn = ({ panes }: AppState): PaneId[] =>
  Object.values(panes)
    .filter(({ interrupted }) => interrupted)
    .map(({ id }) => id);

function goOn(workbench: Workbench, panes: PaneId[]): void {
  if (panes.length === 0) workbench.set({ error: 'No agent is interrupted.' });
  for (const id of panes) void workbench.attempt(workbench.client.call('panes.continue', { id }));
}

function InboxDialog(): ReactNode {
  const workbench = useWorkbench();
  const app = useUi((state) => state.app);
  const open = (id: PaneId, source?: InboxEvent['source']): void => {
    workbench.set({ dialog: null });
    if (source === 'drawer' || app.panes[id]?.sharing?.secret)
      workbench.act('panes.update', { id, drawer_open: true });
    void goToPane(workbench, id);
  };
  return (
    <Modal title="Inbox" className="inbox">
      <div className="inbox-body">
        <InboxList
          events={app.inbox}
          workspaces={app.workspaces.map((workspace) => ({
            name: workspace.name,
            panes: panesIn(workspace).flatMap((id) => app.panes[id] ?? []),
          }))}
          open={open}
          actions={{
            form: (approval) => <Outlet name="approval" approval={approval} />,
            goOn: (panes) => goOn(workbench, panes),
            markAllRead: () => workbench.act('inbox.read', { ids: app.inbox.map(({ id }) => id) }),
          }}
        />
      </div>
    </Modal>
  );
}

function InboxButton({ className }: { className: string }): ReactNode {
  const events = useUi(({ app }) => app.inbox);
  const interrupted = useUi(useShallow(({ app }) => interruptedIn(app)));
  return (
    <CommandButton command="inbox.open" icon={Inbox} className={className}>
      Inbox
      <InboxCount events={events} interrupted={interrupted} />
    </CommandButton>
  );
}

function SidebarRows(): ReactNode {
  const interrupted = useUi(({ app }) => interruptedIn(app).length);
  return (
    <>
      <InboxButton className="sidebar-row" />
      {interrupted > 1 && (
        <CommandButton command="agent.continueAll" icon={Play} className="sidebar-row">
          Continue All
          <span className="muted clip">{interrupted} interrupted</span>
        </CommandButton>
      )}
    </>
  );
}

/** What ends in a pane while the person is looking at it is no news to them. */
function readWhatIsWatched(workbench: Workbench): Promise<void> {
  const watched = (): string[] => {
    const { app, dialog } = workbench.state;
    const workspace = document.hasFocus() && !dialog ? currentWorkspace(app) : undefined;
    return app.inbox.flatMap(({ id, block_id, read, waiting }) =>
      !read && !waiting && isOnScreen(workspace, block_id) ? id : [],
    );
  };
  let timer: number | undefined;
  const look = (): void => {
    const before = timer === undefined ? watched() : [];
    if (before.length === 0) return;
    timer = setTimeout(async () => {
      const ids = watched().filter((id) => before.includes(id));
      // With no connection, the next change looks again.
      if (ids.length > 0) await Promise.allSettled([workbench.client.call('inbox.read', { ids })]);
      timer = undefined;
      if (watched().some((id) => !before.includes(id))) look();
    }, READING_MS);
  };
  workbench.store.subscribe(look);
  addEventListener('focus', look);
  return Promise.resolve();
}

export const inbox = {
  start: readWhatIsWatched,
  commands: {
    'inbox.open': (workbench) => workbench.set({ dialog: <InboxDialog /> }),
    'agent.continue': onPane((workbench, { id }) => goOn(workbench, [id])),
    'agent.continueAll': (workbench) => goOn(workbench, interruptedIn(workbench.state.app)),
  },
  outlets: {
    sidebarHeader: SidebarRows,
    titleBar: () => <InboxButton className="title-search" />,
  },
} satisfies Feature;
