// Which permission mode a child conversation may have. Providers' modes cannot be ranked against each other, so it
// gets its pane's own, or else the one that asks first.
import { RequestError } from '@shared/errors';
import { ALL_PROVIDERS } from '@shared/providers';
import type { Listing } from '../providers/catalog';

export const ASKS_FIRST = 'default';
/** The modes of any provider that allow at least as much as asking first does. */
const NO_STRICTER = ALL_PROVIDERS.flatMap(({ looserModes = [] }) => looserModes);

export function mayStandFor(mode: string, wanted: string): boolean {
  return mode === wanted || (mode === ASKS_FIRST && NO_STRICTER.includes(wanted));
}

/** For a provider other than the pane's. `paneMode` is null if Tandem does not know it. */
export function modeOfAnother({ name, adapter }: Listing, paneMode: string | null): string | null {
  if (paneMode !== null && !mayStandFor(ASKS_FIRST, paneMode))
    throw new RequestError(
      409,
      `${name} might do what this pane's mode, "${paneMode}", forbids. Use the pane's own provider.`,
    );
  return adapter.modes.some(({ id }) => id === ASKS_FIRST) ? ASKS_FIRST : null;
}
