function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** `next`, made from `previous`'s own objects wherever they are equal, so that React redraws only what changed. */
export function share<T>(previous: unknown, next: T): T {
  if (!isContainer(previous) || !isContainer(next) || Array.isArray(previous) !== Array.isArray(next))
    return next;
  const merged: Record<string, unknown> = next;
  const keys = Object.keys(merged);
  for (const key of keys) merged[key] = share(previous[key], merged[key]);
  const same =
    keys.length === Object.keys(previous).length &&
    keys.every((key) => key in previous && merged[key] === previous[key]);
  return same ? (previous as T) : next;
}
