// Ref callbacks that act once, when their element appears or is first given the ref.

export const focusRef = (element: HTMLElement | null): void => element?.focus();

export function revealRef(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** Shows a dialog as a modal one. It is closed before it goes, which gives the keyboard back to where it was. */
export function modalRef(dialog: HTMLDialogElement | null): () => void {
  dialog?.showModal();
  (dialog?.querySelector<HTMLElement>('[data-autofocus]') ?? dialog)?.focus();
  return () => dialog?.close();
}
