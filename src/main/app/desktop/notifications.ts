// A system notification when a pane that the person cannot see needs them, finishes or fails, on any machine.
import { BrowserWindow, Notification, powerMonitor } from 'electron';
import type { MachineId, PaneId } from '@shared/ids';
import { isOnScreen, ScreenNotifications } from '@shared/notifications';
import type { Machine } from '../../machines/tandems/machine';
import type { Services } from '../services';

type Go = (machine: MachineId | null, pane: PaneId) => void;

/** With no key or pointer for this long, a window that has the focus may have nobody in front of it. */
const AWAY_SECONDS = 60;

const hasFocus = (): boolean => BrowserWindow.getFocusedWindow() !== null;

export const isAtDesk = (): boolean => hasFocus() && powerMonitor.getSystemIdleTime() < AWAY_SECONDS;

function show(title: string, message: string | null, clicked: () => void): Notification {
  // Linux's notification servers read markup in a body, and a program's message is only text.
  const text = message ?? '';
  const body = process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : text;
  const shown = new Notification({ title, body });
  shown.on('click', clicked);
  // macOS refuses them to an app that is not signed.
  shown.on('failed', (_event, cause) => console.error(`A notification was not shown: ${cause}`));
  shown.show();
  return shown;
}

function notifyOfMachine({ machines, settings, workspaces }: Services, machine: Machine, go: Go): void {
  const notifications = new ScreenNotifications(performance);
  let before = machine.mirror.state;
  machine.mirror.changed.on(() => {
    const { state } = machine.mirror;
    if (!state) return;
    // What a pane's status was when the machine was first reached is not news.
    const wanted = settings.values['notifications.enabled'] && before !== undefined;
    const showing = hasFocus() && workspaces.activeMachine === machine.id;
    const watched = state.workspaces.find(({ id }) => showing && id === state.activeWorkspace);
    for (const pane of Object.values(state.panes))
      notifications.follow(pane, { wanted, seen: isOnScreen(watched, pane.id) }, (headline) =>
        show(`${pane.title} ${headline}, on ${machine.name}`, pane.statusMessage, () =>
          go(machine.id, pane.id),
        ),
      );
    for (const { id } of Object.values(before?.panes ?? {})) if (!state.panes[id]) notifications.forget(id);
    before = state;
  });
  const stop = machines.removed.on((removed) => {
    if (removed !== machine) return;
    stop();
    for (const { id } of Object.values(before?.panes ?? {})) notifications.forget(id);
  });
}

export function notifyOfPanes(services: Services, go: Go): void {
  const { changed, machines, panes, settings, statuses, tracker, workspaces } = services;
  const notifications = new ScreenNotifications(performance);

  // Afterwards, because a change may be announced while a pane is between two tabs.
  let checking: NodeJS.Immediate | undefined;
  changed.on(() => {
    checking ??= setImmediate(() => {
      checking = undefined;
      const wanted = settings.values['notifications.enabled'];
      const watched = hasFocus() && !workspaces.activeMachine ? workspaces.active : undefined;
      for (const pane of panes.all)
        notifications.follow(
          { id: pane.id, status: statuses.of(pane).status },
          { wanted: wanted && statuses.isNews(pane), seen: isOnScreen(watched, pane.id) },
          (headline) =>
            show(`${tracker.titleOf(pane)} ${headline}`, statuses.of(pane).message, () => go(null, pane.id)),
        );
    });
  });
  services.history.erased.on((id) => notifications.withdraw(id));
  panes.closed.on(({ id }) => notifications.forget(id));

  for (const machine of machines.all) notifyOfMachine(services, machine, go);
  machines.added.on((machine) => notifyOfMachine(services, machine, go));
}
