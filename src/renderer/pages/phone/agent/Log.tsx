// A conversation's entries or a subagent's steps, drawn and scrolled as on the desktop.
import '../../../transcript/transcript.css';
import { type ComponentProps, type ReactNode, useMemo, useState } from 'react';
import type { Entry } from '@shared/transcript';
import type { WatchedPane } from '@shared/viewer';
import type { EntryActions } from '../../../transcript/entry-actions';
import { TranscriptFrame } from '../../../transcript/TranscriptFrame';
import { useScrolling } from '../../../transcript/use-scrolling';
import { writeClipboard } from '../../workspace/browser/clipboard';
import { attempt } from '../ask';
import { showPart } from '../route';
import { choose } from './chosen';
import { useTiles } from './use-tiles';

interface Props extends Pick<
  ComponentProps<typeof TranscriptFrame>,
  'label' | 'failure' | 'asking' | 'children'
> {
  pane: WatchedPane;
  entries: readonly Entry[];
  working: boolean;
  loadEarlier: () => Promise<void>;
  retry?: EntryActions['retry'];
}

export function Log(props: Props): ReactNode {
  const { pane, entries, working, loadEarlier, retry, ...frame } = props;
  const scrolling = useScrolling(entries, () => attempt(loadEarlier()));
  const [tiles, preview] = useTiles();
  const [folds] = useState(() => new Map<string, boolean>());
  const { id } = pane;
  const actions = useMemo(
    (): EntryActions => ({
      folds,
      tiles,
      retry,
      copy: writeClipboard,
      openLink(url) {
        // A finger cannot hover to see where a model's link really leads.
        if (confirm(`Open ${URL.parse(url)?.href ?? url}?`)) open(url, '_blank', 'noopener,noreferrer');
      },
      openSubagent(subagent) {
        choose(id, { subagent });
        showPart(id, 'extras');
      },
    }),
    [folds, tiles, retry, id],
  );

  const busy = working && !frame.asking && !scrolling.last?.problem;
  return (
    <>
      <TranscriptFrame {...frame} scrolling={scrolling} actions={actions} working={busy} />
      {preview}
    </>
  );
}
