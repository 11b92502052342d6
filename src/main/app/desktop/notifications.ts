// A system notification when a pane that the person cannot see needs them, finishes or fails, on any machine.
// The dock's badge counts the panes that need them, and those whose notification the system refused.
import { BrowserWindow, Notification, powerMonitor } from 'electron';
import type { PaneStatus } from '@shared/api/panes';
import type { MachineId, PaneId } from '@shared/ids';
import { isOnScreen, ScreenNotifications } from '@shared/notifications';
import type { Machine } from '../../machines/tandems/machine';
import type { Services } from '../services';
import { badgeDock, bounceDock } from './dock';

type Go = (machine: MachineId | null, pane: PaneId) => void;

/** With no key or pointer for this long, a window that has the focus may have nobody in front of it. */
const AWAY_SECONDS = 60;

const hasFocus = (): boolean => BrowserWindow.getFocusedWindow() !== null;

export const isAtDesk = (): boolean => hasFocus() && powerMonitor.getSystemIdleTime() < AWAY_SECONDS;

/** Each pane is named by its machine and its id, since ids repeat across machines. */
class Badge {
  readonly #waiting = new Map<MachineId | null, string[]>();
  readonly #refused = new Set<string>();

  setWaiting(machine: MachineId | null, panes: readonly { id: PaneId; status: PaneStatus }[]): void {
    const waiting = panes.filter(({ status }) => status === 'needs_input');
    this.#waiting.set(
      machine,
      waiting.map(({ id }) => `${machine} ${id}`),
    );
    this.#show();
  }

  setRefused(machine: MachineId | null, pane: PaneId, refused: boolean): void {
    this.#refused[refused ? 'add' : 'delete'](`${machine} ${pane}`);
    this.#show();
  }

  #show(): void {
    badgeDock(new Set([...[...this.#waiting.values()].flat(), ...this.#refused]).size);
  }
}

interface Desk {
  badge: Badge;
  go: Go;
}

function show(
  { badge, go }: Desk,
  [machine, pane]: Parameters<Go>,
  title: string,
  message: string | null,
): { close(): void } {
  // Linux's notification servers read markup in a body, and a program's message is only text.
  const text = message ?? '';
  const body = process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : text;
  const shown = new Notification({ title, body });
  shown.on('click', () => go(machine, pane));
  // macOS refuses them to an app that is not signed, or that the person has not allowed.
  shown.on('failed', (_event, cause) => {
    console.error(`A notification was not shown: ${cause}`);
    badge.setRefused(machine, pane, true);
    bounceDock();
  });
  shown.show();
  return {
    close() {
      shown.removeAllListeners('failed').close();
      badge.setRefused(machine, pane, false);
    },
  };
}

function notifyOfMachine({ machines, settings, workspaces }: Services, machine: Machine, desk: Desk): void {
  const notifications = new ScreenNotifications(performance);
  let before = machine.mirror.state;
  machine.mirror.changed.on(() => {
    const { state } = machine.mirror;
    desk.badge.setWaiting(machine.id, Object.values(state?.panes ?? {}));
    if (!state) return;
    // What a pane's status was when the machine was first reached is not news.
    const wanted = settings.values['notifications.enabled'] && before !== undefined;
    const showing = hasFocus() && workspaces.activeMachine === machine.id;
    const watched = state.workspaces.find(({ id }) => showing && id === state.activeWorkspace);
    for (const pane of Object.values(state.panes))
      notifications.follow(pane, { wanted, seen: isOnScreen(watched, pane.id) }, (headline) =>
        show(
          desk,
          [machine.id, pane.id],
          `${pane.title} ${headline}, on ${machine.name}`,
          pane.statusMessage,
        ),
      );
    for (const { id } of Object.values(before?.panes ?? {})) if (!state.panes[id]) notifications.forget(id);
    before = state;
  });
  const stop = machines.removed.on((removed) => {
    if (removed !== machine) return;
    stop();
    desk.badge.setWaiting(machine.id, []);
    for (const { id } of Object.values(before?.panes ?? {})) notifications.forget(id);
  });
}

export function notifyOfPanes(services: Services, go: Go): void {
  const { changed, machines, panes, settings, statuses, tracker, workspaces } = services;
  const notifications = new ScreenNotifications(performance);
  const desk = { badge: new Badge(), go };

  // Afterwards, because a change may be announced while a pane is between two tabs.
  let checking: NodeJS.Immediate | undefined;
  const checkSoon = (): void => {
    checking ??= setImmediate(() => {
      checking = undefined;
      const wanted = settings.values['notifications.enabled'];
      const watched = hasFocus() && !workspaces.activeMachine ? workspaces.active : undefined;
      const all = panes.all.map((pane) => ({ pane, id: pane.id, status: statuses.of(pane).status }));
      desk.badge.setWaiting(null, all);
      for (const { pane, id, status } of all)
        notifications.follow(
          { id, status },
          { wanted: wanted && statuses.isNews(pane), seen: isOnScreen(watched, pane.id) },
          (headline) =>
            show(desk, [null, pane.id], `${tracker.titleOf(pane)} ${headline}`, statuses.of(pane).message),
        );
    });
  };
  changed.on(checkSoon);
  checkSoon();
  services.history.erased.on((id) => notifications.withdraw(id));
  panes.closed.on(({ id }) => notifications.forget(id));

  for (const machine of machines.all) notifyOfMachine(services, machine, desk);
  machines.added.on((machine) => notifyOfMachine(services, machine, desk));
}
