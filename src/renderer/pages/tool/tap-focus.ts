// xterm takes every touch for its own scrolling, so the browser never makes a click of a tap, and no keyboard opens.
import type { Terminal } from '@xterm/xterm';

/** A finger that moves further than this is scrolling. */
const TAP_PX = 10;

export function focusOnTap(terminal: Terminal, host: HTMLElement, signal: AbortSignal): void {
  let start: Touch | undefined;
  const options = { capture: true, passive: true, signal };
  host.addEventListener(
    'touchstart',
    ({ touches }) => (start = touches.length === 1 ? touches[0] : undefined),
    options,
  );
  host.addEventListener(
    'touchend',
    ({ changedTouches: [end] }) => {
      if (!start || !end || Math.hypot(end.clientX - start.clientX, end.clientY - start.clientY) > TAP_PX)
        return;
      // A phone opens its keyboard only for a change of focus, and putting the keyboard away leaves the focus as it was.
      if (!document.documentElement.hasAttribute('data-short')) terminal.blur();
      terminal.focus();
    },
    options,
  );
}
