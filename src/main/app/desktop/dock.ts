// The app's icon in the dock. Linux's launchers may show its count too.
import { app } from 'electron';

let shown = 0;

/** `count` is how many panes want the person. */
export function badgeDock(count: number): void {
  if (count !== shown) app.setBadgeCount((shown = count));
}

/** For news that no notification could bring. macOS bounces the icon only while another app is in front. */
export function bounceDock(): void {
  app.dock?.bounce('informational');
}
