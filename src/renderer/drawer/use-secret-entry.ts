import { type RefObject, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { SharingState } from '@shared/state';
import { type EntryState, SecretEntry } from './secret-entry';

/** The entry for a shell's password prompts, whose text is shown in `field`. */
export function useSecretEntry(
  sharing: SharingState | null,
  field: RefObject<HTMLInputElement | null>,
): [SecretEntry, EntryState] {
  const [entry] = useState(() => new SecretEntry());
  const state = useStore(entry.store);
  useLayoutEffect(() => entry.follow(sharing ?? { secret: null, checkingSecret: false }), [entry, sharing]);
  // Someone who has not noticed that their password is still in the box types it again, and must not add to it.
  const offered = state.entered && state.phase === 'asking';
  useLayoutEffect(() => {
    if (offered) field.current?.setSelectionRange(0, field.current.value.length);
  }, [offered, field]);
  return [entry, state];
}
