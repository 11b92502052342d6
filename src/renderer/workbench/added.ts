import { type StoreApi, useStore } from 'zustand';
import { useWorkbench } from './workbench';

const NONE: readonly never[] = [];

/** What this machine's extensions have added to a list. They know nothing of another machine's panes. */
export function useAdded<T>(list: StoreApi<readonly T[]>): readonly T[] {
  const { machine } = useWorkbench().client;
  return useStore(list, (added) => (machine ? NONE : added));
}
