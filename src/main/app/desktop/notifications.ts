// A system notification when a pane that the person cannot see needs them, finishes or fails.
import { BrowserWindow, Notification, powerMonitor } from 'electron';
import { isOnScreen, ScreenNotifications } from '@shared/notifications';
import type { Pane } from '../../workspace/panes/pane';
import type { Services } from '../services';

/** With no key or pointer for this long, a window that has the focus may have nobody in front of it. */
const AWAY_SECONDS = 60;

const hasFocus = (): boolean => BrowserWindow.getFocusedWindow() !== null;

export const isAtDesk = (): boolean => hasFocus() && powerMonitor.getSystemIdleTime() < AWAY_SECONDS;

export function notifyOfPanes(services: Services, showWindow: () => void): void {
  const { changed, panes, settings, statuses, tracker, workspaces } = services;
  const notifications = new ScreenNotifications(performance);

  const show = (pane: Pane, headline: string): Notification => {
    // Linux's notification servers read markup in a body, and a program's message is only text.
    const text = statuses.of(pane).message ?? '';
    const body = process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : text;
    const shown = new Notification({ title: `${tracker.titleOf(pane)} ${headline}`, body });
    shown.on('click', () => {
      if (panes.find(pane.id)) workspaces.focus(pane.id);
      showWindow();
    });
    // macOS refuses them to an app that is not signed.
    shown.on('failed', (_event, cause) => console.error(`A notification was not shown: ${cause}`));
    shown.show();
    return shown;
  };

  // Afterwards, because a change may be announced while a pane is between two tabs.
  let checking: NodeJS.Immediate | undefined;
  changed.on(() => {
    checking ??= setImmediate(() => {
      checking = undefined;
      const wanted = settings.values['notifications.enabled'];
      const watched = hasFocus() ? workspaces.active : undefined;
      for (const pane of panes.all)
        notifications.follow(
          { id: pane.id, status: statuses.of(pane).status },
          { wanted: wanted && statuses.isNews(pane), seen: isOnScreen(watched, pane.id) },
          (headline) => show(pane, headline),
        );
    });
  });
  services.history.erased.on((id) => notifications.withdraw(id));
  panes.closed.on(({ id }) => notifications.forget(id));
}
