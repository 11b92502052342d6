// A system notification when a pane that the person cannot see needs them, finishes or fails.
import { BrowserWindow, Notification, powerMonitor } from 'electron';
import type { PaneStatus } from '@shared/api/panes';
import type { PaneId } from '@shared/ids';
import { NOTIFY_INTERVAL_MS, STATUS_HEADLINES } from '@shared/notifications';
import type { Pane } from '../../workspace/panes/pane';
import type { Services } from '../services';

/** With no key or pointer for this long, a window that has the focus may have nobody in front of it. */
const AWAY_SECONDS = 60;

function inSight({ workspaces }: Services, pane: Pane): boolean {
  const { workspace, tab } = workspaces.locate(pane.id);
  const showing =
    workspace === workspaces.active &&
    workspace.activeTab === tab.id &&
    (!tab.zoomed || tab.focused === pane.id);
  return showing && BrowserWindow.getFocusedWindow() !== null;
}

export function notifyOfPanes(services: Services, showWindow: () => void): void {
  const { changed, panes, settings, workspaces } = services;
  services.webhook.attended = (pane) =>
    inSight(services, pane) && powerMonitor.getSystemIdleTime() < AWAY_SECONDS;
  const known = new Map<PaneId, { status: PaneStatus; shown?: Notification; shownAt: number }>();

  const follow = (pane: Pane): void => {
    const { status } = pane;
    const before = known.get(pane.id);
    if (before?.status === status) return;
    before?.shown?.close();
    const shownAt = before?.shownAt ?? -Infinity;
    known.set(pane.id, { status, shownAt });
    const headline = STATUS_HEADLINES[status];
    const due = performance.now() - shownAt >= NOTIFY_INTERVAL_MS;
    if (!headline || !due || !settings.values['notifications.enabled'] || inSight(services, pane)) return;
    // Linux's notification servers read markup in a body, and a program's message is only text.
    const text = pane.state.statusMessage ?? '';
    const body = process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : text;
    const shown = new Notification({ title: `${pane.title} ${headline}`, body });
    shown.on('click', () => {
      if (panes.find(pane.id)) workspaces.focus(pane.id);
      showWindow();
    });
    // macOS refuses them to an app that is not signed.
    shown.on('failed', (_event, cause) => console.error(`A notification was not shown: ${cause}`));
    shown.show();
    known.set(pane.id, { status, shown, shownAt: performance.now() });
  };

  // Afterwards, because a change may be announced while a pane is between two tabs.
  let checking: NodeJS.Immediate | undefined;
  changed.on(() => {
    checking ??= setImmediate(() => {
      checking = undefined;
      panes.all.forEach(follow);
    });
  });
  services.history.erased.on((id) => known.get(id)?.shown?.close());
  panes.closed.on(({ id }) => {
    known.get(id)?.shown?.close();
    known.delete(id);
  });
}
