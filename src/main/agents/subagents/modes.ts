// Which permission mode a child conversation may have. Providers' modes cannot be ranked against each other, so it
// gets its pane's own, or else the one that asks first.
import { RequestError } from '@shared/errors';
import type { Listing } from '../conversation/catalog';

export const ASKS_FIRST = 'default';
/** Claude Code's and Gemini CLI's modes that allow at least as much as asking first does. */
const NO_STRICTER = [ASKS_FIRST, 'acceptEdits', 'auto', 'bypassPermissions', 'autoEdit', 'yolo'];

export function mayStandFor(mode: string, wanted: string): boolean {
  return mode === wanted || (mode === ASKS_FIRST && NO_STRICTER.includes(wanted));
}

/** For a provider other than the pane's. `panes` is the pane's mode, if Tandem knows it. */
export function modeOfAnother({ name, adapter }: Listing, panes: string | null): string | null {
  if (panes !== null && !mayStandFor(ASKS_FIRST, panes))
    throw new RequestError(
      409,
      `${name} might do what this pane's mode, "${panes}", forbids. Use the pane's own provider.`,
    );
  return adapter.modes.some(({ id }) => id === ASKS_FIRST) ? ASKS_FIRST : null;
}
