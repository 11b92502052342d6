// The browser's notifications, and a count in the tab's title, for panes that want the person.
import { Bell, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { machineName } from '@shared/api/machines';
import { isOnScreen, ScreenNotifications } from '@shared/notifications';
import { Signal } from '@shared/signal';
import type { AppState, PaneState } from '@shared/state';
import { IN_BROWSER } from '../../client/platform';
import { IconButton } from '../../ui/IconButton';
import { currentWorkspace } from '../../workbench/current';
import { goToPane } from '../../workbench/keyboard';
import type { Workbench } from '../../workbench/workbench';

const DECLINED_KEY = 'tandem.notificationsDeclined';

function showCount(home: Workbench): void {
  const panes = home.all.flatMap(({ state }) => Object.values(state.app.panes));
  const waiting = panes.filter(({ status }) => status === 'needs_input').length;
  const title = waiting > 0 ? `(${waiting}) Tandem` : 'Tandem';
  if (document.title === title) return;
  document.title = title;
  if (!IN_BROWSER) void home.client.desktop('badgeDock', waiting);
}

/** Gives the signal that fires when there was something to say, and the browser has not been asked yet. */
export function notifyOfPanes(home: Workbench, ended?: AbortSignal): Signal {
  const missed = new Signal();
  const notifications = new ScreenNotifications(performance);
  const last = new WeakMap<Workbench, AppState>();

  const show = (workbench: Workbench, pane: PaneState, headline: string): Notification | undefined => {
    // Chrome on Android shows them only from a service worker, and throws here.
    if (!('Notification' in window) || navigator.userAgent.includes('Android')) return undefined;
    if (Notification.permission === 'default') missed.emit();
    if (Notification.permission !== 'granted') return undefined;
    const { machine } = workbench.state;
    const title = `${pane.title} ${headline}${machine ? `, on ${machineName(machine)}` : ''}`;
    // The tag makes one of those from several tabs.
    const notification = new Notification(title, {
      body: pane.statusMessage ?? '',
      tag: workbench.keyOf(pane.id),
    });
    notification.addEventListener('click', () => {
      focus();
      void goToPane(workbench, pane.id);
    });
    if (!IN_BROWSER) notification.addEventListener('error', () => void home.client.desktop('bounceDock'));
    return notification;
  };

  const follow = (workbench: Workbench): void => {
    const { app, onScreen } = workbench.state;
    const before = last.get(workbench);
    if (app.workspaces.length > 0) last.set(workbench, app);
    // What a pane's status was when the page loaded, or its machine was first reached, is not news.
    if (!before || app.panes === before.panes) return;
    const wanted = app.settings.values['notifications.enabled'];
    const watched = document.hasFocus() && onScreen ? currentWorkspace(app) : undefined;
    for (const pane of Object.values(app.panes))
      if (pane.status !== before.panes[pane.id]?.status)
        notifications.follow(
          { id: workbench.keyOf(pane.id), status: pane.status },
          { wanted, seen: isOnScreen(watched, pane.id) },
          (headline) => show(workbench, pane, headline),
        );
    for (const { id } of Object.values(before.panes))
      if (!(id in app.panes)) notifications.forget(workbench.keyOf(id));
  };
  const followAll = (): void => {
    showCount(home);
    home.all.forEach(follow);
  };
  followAll();
  const stop = home.page.subscribe(followAll);
  ended?.addEventListener('abort', () => {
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
