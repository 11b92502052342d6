// What each grant lets this device do, as said to the person holding it.
import type { Grant } from '@shared/api/devices';

export const MAY: Record<Grant, string> = {
  view: 'watch, but not type or answer',
  type: 'watch, type and answer',
  owner: 'do everything that the desktop can',
};
