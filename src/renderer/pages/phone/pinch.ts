// Two fingers on an element, or a trackpad's pinch, as changes of scale about a point of it.

/** Wheel movement that doubles the scale. */
const DOUBLING_PX = 140;

/** The element's `touch-action` must keep the browser from zooming the whole page. */
export function onPinch(
  element: HTMLElement,
  scaleBy: (factor: number, x: number, y: number) => void,
  signal: AbortSignal,
): void {
  const about = (factor: number, clientX: number, clientY: number): void => {
    const { left, top } = element.getBoundingClientRect();
    scaleBy(factor, clientX - left, clientY - top);
  };
  let apart = 0;
  const touched = (event: TouchEvent): void => {
    const [one, other] = Array.from(event.touches);
    const before = apart;
    apart = one && other ? Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) : 0;
    if (!one || !other || event.type !== 'touchmove') return;
    if (event.cancelable) event.preventDefault();
    if (before > 0 && apart > 0)
      about(apart / before, (one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2);
  };
  for (const type of ['touchstart', 'touchmove', 'touchend', 'touchcancel'] as const)
    element.addEventListener(type, touched, { signal, passive: type !== 'touchmove' });
  const wheeled = (event: WheelEvent): void => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    about(2 ** (-event.deltaY / DOUBLING_PX), event.clientX, event.clientY);
  };
  element.addEventListener('wheel', wheeled, { signal, passive: false });
}
