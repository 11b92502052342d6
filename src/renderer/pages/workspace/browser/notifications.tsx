// The browser's notifications, and a count in the tab's title, for panes that want the person.
import { Bell, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { PaneId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import { NOTIFY_INTERVAL_MS, STATUS_HEADLINES } from '@shared/notifications';
import { Signal } from '@shared/signal';
import type { AppState, PaneState } from '@shared/state';
import { currentTab } from '../../../workbench/current';
import type { Workbench } from '../../../workbench/workbench';

const DECLINED_KEY = 'tandem.notificationsDeclined';

function inSight(app: AppState, pane: PaneId): boolean {
  const tab = currentTab(app);
  return (
    !!tab && document.hasFocus() && (tab.zoomed ? tab.focused === pane : panesOf(tab.layout).includes(pane))
  );
}

function showCount({ panes }: AppState): void {
  const waiting = Object.values(panes).filter(({ status }) => status === 'needs_input').length;
  document.title = waiting > 0 ? `(${waiting}) Tandem` : 'Tandem';
}

/** Gives the signal that fires when there was something to say, and the browser has not been asked yet. */
export function notifyOfPanes(workbench: Workbench, ended: AbortSignal): Signal {
  const missed = new Signal();
  const shown = new Map<PaneId, { notification: Notification; at: number }>();

  const announce = ({ id, title, status, statusMessage }: PaneState, app: AppState): void => {
    const before = shown.get(id);
    before?.notification.close();
    const headline = STATUS_HEADLINES[status];
    const due = !before || performance.now() - before.at >= NOTIFY_INTERVAL_MS;
    if (!headline || !due || !app.settings.values['notifications.enabled'] || inSight(app, id)) return;
    // Chrome on Android shows them only from a service worker, and throws here.
    if (!('Notification' in window) || navigator.userAgent.includes('Android')) return;
    if (Notification.permission === 'default') missed.emit();
    if (Notification.permission !== 'granted') return;
    // The tag makes one of those from several tabs.
    const notification = new Notification(`${title} ${headline}`, { body: statusMessage ?? '', tag: id });
    notification.addEventListener('click', () => {
      focus();
      workbench.act('panes.focus', { id });
    });
    shown.set(id, { notification, at: performance.now() });
  };

  showCount(workbench.state.app);
  const stop = workbench.store.subscribe(({ app }, before) => {
    if (app.panes === before.app.panes) return;
    showCount(app);
    for (const pane of Object.values(app.panes))
      if (pane.status !== before.app.panes[pane.id]?.status) announce(pane, app);
    for (const [id, { notification }] of shown)
      if (!(id in app.panes) && shown.delete(id)) notification.close();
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
    <div className="notice afloat" role="alert">
      <Bell />
      <p>This browser can tell you when a pane needs you.</p>
      <button
        className="button small"
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => void Notification.requestPermission().then(() => setOffered(false))}
      >
        Allow notifications
      </button>
      <button
        className="icon-button"
        aria-label="Do not ask again"
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => {
          localStorage.setItem(DECLINED_KEY, 'true');
          setOffered(false);
        }}
      >
        <X />
      </button>
    </div>
  );
}
