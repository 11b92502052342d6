import { applyPatch, diff } from '@shared/patch';

/** `next`, made from `previous`'s own objects wherever they are equal, so that React redraws only what changed. */
export function share<T>(previous: unknown, next: T): T {
  return applyPatch(previous as T, diff(previous, next));
}
