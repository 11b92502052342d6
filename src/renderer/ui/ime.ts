// Tells the keys that belong to an input method from those that are meant for the page.
import type { KeyboardEvent } from 'react';

/** Some input methods end their composition before the key that commits it, which then has only this mark. */
const IME_KEY_CODE = 229;

export const isComposing = (event: KeyboardEvent): boolean =>
  event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;

/** A key handler that acts on Enter. Shift+Enter is left to add a line. */
export const onEnter =
  <E extends KeyboardEvent>(act: (event: E) => unknown) =>
  (event: E): void => {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    act(event);
  };
