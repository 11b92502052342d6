// Keeps the page within what the on-screen keyboard leaves of the screen. Chrome and Firefox shrink the page when asked
// to in phone.html; Safari only lays the keyboard over it, and slides the page up.

/** A keyboard is taller than this, and a browser's own bars are not. */
const KEYBOARD_PX = 150;
/** With less than this, as on its side with the keyboard up, the usual bars would leave no room for a terminal. */
const CRAMPED_PX = 260;

export function fitAboveKeyboard(): void {
  const viewport = visualViewport;
  if (!viewport) return;
  const root = document.documentElement;
  /** The most room that there has been since the phone was last turned. */
  let whole = { width: 0, height: 0 };
  const fit = (): void => {
    // A page that has been pinched larger is meant to overflow.
    if (viewport.scale > 1.01) return;
    const { width, height, offsetTop } = viewport;
    if (width !== whole.width || height > whole.height) whole = { width, height };
    root.style.setProperty('--visible-height', `${height}px`);
    root.style.setProperty('--visible-top', `${offsetTop}px`);
    root.toggleAttribute('data-short', whole.height - height > KEYBOARD_PX);
    root.toggleAttribute('data-cramped', height < CRAMPED_PX);
  };
  viewport.addEventListener('resize', fit);
  viewport.addEventListener('scroll', fit);
  fit();
}
