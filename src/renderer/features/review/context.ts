// What the parts of a review need from the page that shows them, so that the workspace and a phone can share them.
import { createContext, useContext } from 'react';
import { createStore } from 'zustand';
import type { Review, ReviewedFile } from '@shared/api/review';
import type { PaneId } from '@shared/ids';
import type { Call } from '../../client/use-polled';

export interface Reviewing {
  call: Call;
  pane: PaneId;
  review: Review;
  /** Names its checkout, among those of every machine. */
  checkout: string;
  /** Asks for the review again now. */
  refresh: () => void;
  /** False on a device that may only watch. */
  mayWrite: boolean;
}

export const ReviewContext = createContext<Reviewing | null>(null);

export function useReviewing(): Reviewing {
  const reviewing = useContext(ReviewContext);
  if (!reviewing) throw new Error('This component needs a ReviewContext above it.');
  return reviewing;
}

/** A comment that is being written. Its file is shown as it was then, so that the lines do not move under it. */
export interface Unfinished {
  id: string;
  file: ReviewedFile;
  /** Indexes among that file's rows. */
  first: number;
  last: number;
  text: string;
}

/** By checkout and file. They outlast the review's closing, so that a stray Escape loses nothing. */
export const unfinished = createStore<Record<string, Unfinished | undefined>>(() => ({}));
export const unfinishedKey = (checkout: string, name: string): string => `${checkout}\0${name}`;
