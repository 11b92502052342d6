// A job's row and buttons go when the job does, and the keyboard must not go with them.
import { type RefCallback, useCallback, useLayoutEffect, useRef } from 'react';

/** A ref for an element. If that is removed while the keyboard is in it, `rescue` gives the keyboard a new place. */
export function useKeyboardRescue(rescue: () => void): RefCallback<HTMLElement> {
  const latest = useRef(rescue);
  useLayoutEffect(() => {
    latest.current = rescue;
  });
  return useCallback(
    (element) => () => {
      // React lets go of a ref while its element is still in the page.
      if (element?.contains(document.activeElement)) queueMicrotask(() => latest.current());
    },
    [],
  );
}
