// Where the page is, kept in the address's fragment so that the back gesture and notifications' links work.
import { useSyncExternalStore } from 'react';
import type { PaneId } from '@shared/ids';
import type { WatchedPane } from '@shared/viewer';

/** The parts of a pane's page: its terminal or conversation, its drawer, its changes, and its jobs and subagents. */
const PARTS = ['main', 'drawer', 'review', 'extras'] as const;
export type Part = (typeof PARTS)[number];

export interface Route {
  code: string | null;
  inbox: boolean;
  pane: string | null;
  /** Absent when the link leaves it to the page. */
  part: Part | undefined;
}

export const HOME = '#panes';
export const INBOX = '#inbox';

export const paneLink = (pane: PaneId, part?: Part): string =>
  `#pane=${encodeURIComponent(pane)}${part ? `&part=${part}` : ''}`;

/** It replaces the address, so that going back leaves the pane. */
export const showPart = (pane: PaneId, part: Part): void => location.replace(paneLink(pane, part));

/** The pane that was opened from the list, which is then the entry before this one in the browser's history. */
let openedFromHome: string | null = null;
const paneIn = (url: string): string | null => new URLSearchParams(new URL(url).hash.slice(1)).get('pane');
addEventListener('hashchange', ({ oldURL, newURL }) => {
  if (paneIn(oldURL) !== paneIn(newURL)) openedFromHome = paneIn(oldURL) ? null : paneIn(newURL);
});

export const goHome = (): void => (openedFromHome ? history.back() : location.replace(HOME));

export const drawerNeedsYou = ({ sharing }: WatchedPane): boolean =>
  Boolean(sharing?.secret ?? sharing?.agentKeptWaiting);

function onHashChange(notify: () => void): () => void {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

export function useRoute(): Route {
  const fields = new URLSearchParams(useSyncExternalStore(onHashChange, () => location.hash).slice(1));
  const part = fields.get('part');
  return {
    code: fields.get('code'),
    inbox: fields.has('inbox'),
    pane: fields.get('pane'),
    part: PARTS.find((known) => known === part),
  };
}
