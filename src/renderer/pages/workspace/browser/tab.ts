// Habits of a browser's tab that would get in the workspace's way.
import type { Link } from '@shared/client/link';

/**
 * No page can take Ctrl+W, which in a shell erases a word. So the browser is made to ask when the tab is closed
 * with Ctrl or Cmd held, or with keys unsent. Closing it with the mouse asks nothing.
 */
export function confirmClosing(link: Link, signal: AbortSignal): void {
  let held = false;
  for (const type of ['keydown', 'keyup', 'pointerdown'] as const)
    addEventListener(type, (event) => (held = event.ctrlKey || event.metaKey), { capture: true, signal });
  addEventListener('beforeunload', (event) => (held || link.holdsKeys) && event.preventDefault(), { signal });
}

/** A file that is dropped beside its target would replace the page. */
export function keepDroppedFilesOut(): void {
  const refuse = (event: DragEvent): void => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = 'none';
  };
  addEventListener('dragover', refuse);
  addEventListener('drop', refuse);
}

/** What `closedby="any"` does, for a browser that does not know it. A press on a backdrop goes to its dialog. */
export function dismissDialogsOutside(): void {
  if ('closedBy' in HTMLDialogElement.prototype) return;
  addEventListener('pointerdown', ({ target, clientX, clientY }) => {
    if (!(target instanceof Element) || !target.matches('dialog[closedby=any]')) return;
    const { left, right, top, bottom } = target.getBoundingClientRect();
    if (clientX < left || clientX > right || clientY < top || clientY > bottom)
      target.dispatchEvent(new Event('cancel'));
  });
}
