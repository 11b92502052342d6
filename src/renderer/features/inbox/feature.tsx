// The inbox in the window, and going on with interrupted agents.
import { Inbox, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { InboxEvent } from '@shared/api/inbox';
import type { PaneId } from '@shared/ids';
import { isOnScreen } from '@shared/notifications';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { currentWorkspace } from '../../workbench/current';
import { Modal } from '../../workbench/dialogs/Modal';
import { OnMachine } from '../../workbench/EachMachine';
import { goToPane } from '../../workbench/keyboard';
import { Outlet } from '../../workbench/Outlet';
import {
  type Feature,
  onPane,
  type PageState,
  usePage,
  useWorkbench,
  type Workbench,
} from '../../workbench/workbench';
import { InboxCount } from './InboxCount';
import { type InboxActions, InboxList } from './InboxList';
import { mergeInboxes } from './merged';

/** A result that has been on the person's screen for this long has been read. */
const READING_MS = 1500;

const interruptedIn = ({ state }: Workbench): PaneId[] =>
  Object.values(state.app.panes)
    .filter(({ interrupted }) => interrupted)
    .map(({ id }) => id);

const allInterrupted = ({ workbenches }: PageState): PaneId[] =>
  workbenches.flatMap((workbench) => interruptedIn(workbench).map((id) => workbench.keyOf(id)));

function continueAll(from: Workbench): void {
  if (allInterrupted(from.page.getState()).length === 0) from.set({ error: 'No agent is interrupted.' });
  for (const workbench of from.all)
    for (const id of interruptedIn(workbench)) workbench.act('panes.continue', { id });
}

function InboxDialog(): ReactNode {
  const home = useWorkbench();
  const { events, workspaces, origins } = mergeInboxes(usePage((page) => page).workbenches);
  const open = (key: PaneId, source?: InboxEvent['source']): void => {
    const { workbench = home, pane: id } = origins.get(key) ?? {};
    home.set({ dialog: null });
    if (id && (source === 'drawer' || workbench.state.app.panes[id]?.sharing?.secret))
      workbench.act('panes.update', { id, drawer_open: true });
    if (id) void goToPane(workbench, id);
    else workbench.show();
  };
  const actions: InboxActions = {
    form(approval, key) {
      const { workbench, pane } = origins.get(key) ?? {};
      return (
        <OnMachine workbench={(pane && workbench) ?? home}>
          <Outlet name="approval" approval={approval} />
        </OnMachine>
      );
    },
    goOn(keys) {
      for (const { workbench, pane: id } of keys.flatMap((key) => origins.get(key) ?? []))
        if (id) workbench.act('panes.continue', { id });
    },
    markAllRead() {
      for (const workbench of home.all) {
        const ids = workbench.state.app.inbox.flatMap(({ id, read, waiting }) => (read || waiting ? [] : id));
        if (ids.length > 0) workbench.act('inbox.read', { ids });
      }
    },
  };
  return (
    <Modal title="Inbox" className="inbox">
      <div className="inbox-body">
        <InboxList events={events} workspaces={workspaces} open={open} actions={actions} />
      </div>
    </Modal>
  );
}

function InboxButton({ className }: { className: string }): ReactNode {
  const { all } = useWorkbench();
  // Only these are counted, and a title that spins must not count them again.
  usePage(
    useShallow(({ workbenches }) =>
      workbenches.flatMap(({ state }) => [state.app.inbox, state.app.machines]),
    ),
  );
  const interrupted = usePage(useShallow(allInterrupted));
  return (
    <CommandButton command="inbox.open" icon={Inbox} className={className}>
      Inbox
      <InboxCount events={mergeInboxes(all).events} interrupted={interrupted} />
    </CommandButton>
  );
}

function SidebarRows(): ReactNode {
  const interrupted = usePage((page) => allInterrupted(page).length);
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
    const { app, dialog, onScreen } = workbench.state;
    const workspace = document.hasFocus() && onScreen && !dialog ? currentWorkspace(app) : undefined;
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
    'agent.continue': onPane((workbench, { id }) => workbench.act('panes.continue', { id })),
    'agent.continueAll': continueAll,
  },
  outlets: {
    sidebarHeader: SidebarRows,
    titleBar: () => <InboxButton className="title-search" />,
  },
} satisfies Feature;
