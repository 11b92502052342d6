import { type RefObject, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import { type EntryState, type Prompts, SecretEntry } from './secret-entry';

/** The entry for a shell's password prompts, whose text is shown in `field`. */
export function useSecretEntry(
  prompts: Prompts | null,
  field: RefObject<HTMLInputElement | null>,
): [SecretEntry, EntryState] {
  const [entry] = useState(() => new SecretEntry());
  const state = useStore(entry.store);
  useLayoutEffect(() => entry.follow(prompts ?? { secret: null, checkingSecret: false }), [entry, prompts]);
  // Someone who has not noticed that their password is still in the box types it again, and must not add to it.
  const offered = state.entered && state.phase === 'asking';
  useLayoutEffect(() => {
    if (offered) field.current?.setSelectionRange(0, field.current.value.length);
  }, [offered, field]);
  return [entry, state];
}
