// The browser's notifications, and a count in the tab's title, for panes that want the person.
import { Bell, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { isOnScreen, ScreenNotifications } from '@shared/notifications';
import { Signal } from '@shared/signal';
import type { AppState, PaneState } from '@shared/state';
import { IconButton } from '../../../ui/IconButton';
import { currentWorkspace } from '../../../workbench/current';
import type { Workbench } from '../../../workbench/workbench';

const DECLINED_KEY = 'tandem.notificationsDeclined';

function showCount({ panes }: AppState): void {
  const waiting = Object.values(panes).filter(({ status }) => status === 'needs_input').length;
  document.title = waiting > 0 ? `(${waiting}) Tandem` : 'Tandem';
}

/** Gives the signal that fires when there was something to say, and the browser has not been asked yet. */
export function notifyOfPanes(workbench: Workbench, ended: AbortSignal): Signal {
  const missed = new Signal();
  const notifications = new ScreenNotifications(performance);

  const show = ({ id, title, statusMessage }: PaneState, headline: string): Notification | undefined => {
    // Chrome on Android shows them only from a service worker, and throws here.
    if (!('Notification' in window) || navigator.userAgent.includes('Android')) return undefined;
    if (Notification.permission === 'default') missed.emit();
    if (Notification.permission !== 'granted') return undefined;
    // The tag makes one of those from several tabs.
    const notification = new Notification(`${title} ${headline}`, { body: statusMessage ?? '', tag: id });
    notification.addEventListener('click', () => {
      focus();
      workbench.act('panes.focus', { id });
    });
    return notification;
  };

  showCount(workbench.state.app);
  const stop = workbench.store.subscribe(({ app }, before) => {
    if (app.panes === before.app.panes) return;
    showCount(app);
    const wanted = app.settings.values['notifications.enabled'];
    const watched = document.hasFocus() ? currentWorkspace(app) : undefined;
    // What a pane's status was when the page loaded is not news.
    for (const pane of Object.values(app.panes))
      if (pane.status !== before.app.panes[pane.id]?.status)
        notifications.follow(pane, { wanted, seen: isOnScreen(watched, pane.id) }, (headline) =>
          show(pane, headline),
        );
    for (const { id } of Object.values(before.app.panes)) if (!(id in app.panes)) notifications.forget(id);
  });
  ended.addEventListener('abort', () => {
    stop();
    document.title = 'Tandem';
  });
  return missed;
}

/** Browsers ask for the permission only after a click, and it is best asked when its use has just been seen. */
export function NotificationOffer({ missed }: { missed: Signal }): ReactNode {
  const [offered, setOffered] = useState(false);
  useEffect(() => missed.on(() => setOffered(!localStorage.getItem(DECLINED_KEY))), [missed]);
  if (!offered) return null;
  return (
    <div className="notice" role="alert">
      <Bell />
      <p>This browser can tell you when a pane needs you.</p>
      <button
        className="button small"
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => void Notification.requestPermission().then(() => setOffered(false))}
      >
        Allow notifications
      </button>
      <IconButton
        icon={X}
        label="Do not ask again"
        keepsKeyboard
        onClick={() => {
          localStorage.setItem(DECLINED_KEY, 'true');
          setOffered(false);
        }}
      />
    </div>
  );
}
