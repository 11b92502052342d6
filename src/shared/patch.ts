// The difference between two JSON values. A page is sent its state once and then these. Applying one keeps every
// object that it does not touch, which is how React knows what it need not draw again.

/** `[value]` replaces, `[]` removes, and an object patches some entries of an object or an array. */
export type Patch = [value?: unknown] | { [key: string]: Patch };

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Keys can come from a user's file, so `constructor` and `__proto__` must not find what objects inherit. */
function entry(container: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(container, key) ? container[key] : undefined;
}

/** Undefined if the two are equal. An object that both hold is not searched. As in JSON, undefined means absent. */
export function diff(before: unknown, after: unknown): Patch | undefined {
  if (Object.is(before, after)) return undefined;
  if (after === undefined) return [];
  if (!isContainer(before) || !isContainer(after) || Array.isArray(before) !== Array.isArray(after))
    return [after];
  const patches: [string, Patch][] = [];
  for (const key of Object.keys({ ...before, ...after })) {
    const patch = diff(entry(before, key), entry(after, key));
    if (patch) patches.push([key, patch]);
  }
  return patches.length > 0 ? Object.fromEntries(patches) : undefined;
}

/** Gives a new value, and leaves `before` as it was. */
export function applyPatch<T>(before: T, patch: Patch | undefined): T {
  if (!patch) return before;
  if (Array.isArray(patch)) return patch[0] as T;
  const entries = new Map(Object.entries(before as object));
  // An array's indexes come in ascending order, so the new ones are added in their places.
  for (const [key, part] of Object.entries(patch)) {
    const value: unknown = applyPatch(entries.get(key), part);
    if (value === undefined) entries.delete(key);
    else entries.set(key, value);
  }
  return (Array.isArray(before) ? [...entries.values()] : Object.fromEntries(entries)) as T;
}
