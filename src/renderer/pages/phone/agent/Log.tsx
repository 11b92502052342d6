// A conversation's entries or a subagent's steps, drawn and scrolled as on the desktop.
import '../../../transcript/transcript.css';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import type { Entry } from '@shared/transcript';
import type { WatchedPane } from '@shared/viewer';
import { EntryView } from '../../../transcript/entries/EntryView';
import { type EntryActions, EntryActionsContext } from '../../../transcript/entry-actions';
import { TranscriptFrame } from '../../../transcript/TranscriptFrame';
import { useScrolling } from '../../../transcript/use-scrolling';
import { writeClipboard } from '../../workspace/browser/clipboard';
import { attempt } from '../ask';
import { showPart } from '../route';
import { choose } from './chosen';
import { useTiles } from './use-tiles';

interface Props {
  pane: WatchedPane;
  label: string;
  entries: readonly Entry[];
  working: boolean;
  /** The id of the entry whose Retry still applies. */
  failure?: number | null;
  /** The agent is waiting for the person's answer. */
  asking?: boolean;
  loadEarlier: () => Promise<void>;
  retry?: EntryActions['retry'];
  /** Shown while there are no entries. */
  children?: ReactNode;
}

export function Log({
  pane,
  label,
  entries,
  working,
  failure,
  asking,
  loadEarlier,
  retry,
  children,
}: Props): ReactNode {
  const log = useRef<HTMLDivElement>(null);
  const { shown, following, jump, hold } = useScrolling(log, entries, () => attempt(loadEarlier()));
  const [tiles, preview] = useTiles();
  const [folds] = useState(() => new Map<string, boolean>());
  const { id } = pane;
  const hasDrawer = pane.sharedShell !== null;
  const host = useMemo(
    (): EntryActions => ({
      folds,
      tiles,
      retry,
      onFold: hold,
      copy: writeClipboard,
      openLink(url) {
        // A finger cannot hover to see where a model's link really leads.
        if (confirm(`Open ${URL.parse(url)?.href ?? url}?`)) open(url, '_blank', 'noopener,noreferrer');
      },
      openDrawer: hasDrawer ? () => showPart(id, 'drawer') : undefined,
      openSubagent(subagent) {
        choose(id, { subagent });
        showPart(id, 'extras');
      },
    }),
    [folds, tiles, retry, hold, id, hasDrawer],
  );

  const last = entries.at(-1);
  const busy = working && !asking && !last?.problem;
  return (
    <EntryActionsContext value={host}>
      <TranscriptFrame label={label} log={log} following={following} jump={jump}>
        {!last && children}
        {shown.map((entry) => (
          <EntryView
            key={entry.id}
            entry={entry}
            last={entry === last || entry.id === failure}
            growing={busy && entry === last}
            asking={asking && entry.tool?.status === 'running'}
          />
        ))}
        {busy && shown.at(-1) === last && <p className="transcript-working">Working…</p>}
      </TranscriptFrame>
      {preview}
    </EntryActionsContext>
  );
}
