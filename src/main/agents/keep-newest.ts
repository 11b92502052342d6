/** A provider changes only its latest blocks and calls, so no more of their keys are remembered. */
export const KEYS_KEPT = 200;

/** Call it after each addition, to forget the oldest key once there are too many. */
export function keepNewest(keys: Set<string> | Map<string, unknown>, kept = KEYS_KEPT): void {
  const [oldest = ''] = keys.keys();
  if (keys.size > kept) keys.delete(oldest);
}
