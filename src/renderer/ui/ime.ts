// Tells the keys that belong to an input method from those that are meant for the page.
import type { KeyboardEvent } from 'react';

/** Some input methods end their composition before the key that commits it, which then has only this mark. */
const IME_KEY_CODE = 229;

export const isComposing = (event: KeyboardEvent): boolean =>
  event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;
