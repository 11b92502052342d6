import { useEffectEvent, useLayoutEffect } from 'react';

/** Hears the window's keys from before the component is first drawn, so a key pressed on seeing it is never missed. */
export function useWindowKeys(onKey: (event: KeyboardEvent) => void): void {
  const press = useEffectEvent(onKey);
  useLayoutEffect(() => {
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  }, []);
}
