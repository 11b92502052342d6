// A list that can be added to at any time, as by an extension, and that React can follow with `useStore`.
import { createStore, type StoreApi } from 'zustand';

export type LiveList<T> = StoreApi<readonly T[]>;

export const liveList = <T>(): LiveList<T> => createStore<readonly T[]>(() => []);

/** Gives the function that removes the item again. */
export function addTo<T>(list: LiveList<T>, item: T): () => void {
  list.setState((items) => [...items, item], true);
  return () => list.setState((items) => items.filter((other) => other !== item), true);
}

const keys = new WeakMap<object, number>();
let lastKey = 0;

/** A React key by identity: an item keeps its state when one before it goes, and its replacement starts afresh. */
export function keyOf(item: object): number {
  const key = keys.get(item) ?? ++lastKey;
  keys.set(item, key);
  return key;
}
