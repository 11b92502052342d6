// One stored command in the history's list.
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HistoryEntry } from '@shared/api/history';
import { ACTOR_NAMES, ActorIcon, OutcomeIcon, outcomeText } from '../../terminal/outcome';
import { IconButton } from '../../ui/IconButton';
import { revealRef } from '../../ui/refs';
import { durationText, whenText } from '../../ui/times';
import { shortPath } from '../../workbench/current';
import { useUi } from '../../workbench/workbench';
import { copyLabel } from './copy';
import { ranInDrawer } from './jump';

/** More than a row or its tooltip can show; the rest would only slow the layout. */
const SHOWN_CHARS = 600;

interface Props {
  entry: HistoryEntry;
  now: Date;
  selected: boolean;
  onChoose: () => void;
  onCopy: () => void;
}

export const rowId = ({ id }: HistoryEntry): string => `history-row-${id}`;

export function HistoryRow({ entry, now, selected, onChoose, onCopy }: Props): ReactNode {
  const paneTitle = useUi(({ app }) => app.panes[entry.block_id]?.title);
  const directory = useUi(({ app }) => shortPath(app, entry.cwd));
  const command = entry.command.slice(0, SHOWN_CHARS);
  const pane = `${paneTitle ?? entry.pane_name}${ranInDrawer(entry) ? ' (drawer)' : ''}`;
  return (
    <tr ref={selected ? revealRef : undefined} id={rowId(entry)} aria-selected={selected} onClick={onChoose}>
      <td aria-label={outcomeText(entry)} title={outcomeText(entry)}>
        <OutcomeIcon of={entry}>{entry.exit_code || undefined}</OutcomeIcon>
      </td>
      <td title={command}>
        <code className="clip">{command.trim().replaceAll(/\s*\n\s*/g, ' ↵ ')}</code>
        <span className="history-place muted">
          <span className="clip">{pane}</span>
          {paneTitle === undefined && <span className="history-tag">closed</span>}·
          <span className="clip" title={entry.cwd}>
            {directory}
          </span>
          {entry.masked && (
            <span
              className="history-tag history-partial"
              title="The history does not store secrets that it recognises"
            >
              secret masked
            </span>
          )}
          {entry.truncated && (
            <span className="history-tag history-partial" title="It was too long to store whole">
              only its start
            </span>
          )}
        </span>
      </td>
      <td className="muted">
        <span className="history-actor" title={entry.device_name ?? undefined}>
          <ActorIcon actor={entry.by} />
          <span className="clip">{entry.device_name || ACTOR_NAMES[entry.by]}</span>
        </span>
      </td>
      <td className="muted" title={new Date(entry.started_ms).toLocaleString()}>
        {whenText(entry.started_ms, now)}
      </td>
      <td className="muted">
        {entry.running ? 'running' : entry.duration_ms === null ? 'unknown' : durationText(entry.duration_ms)}
      </td>
      <td>
        <IconButton
          icon={Copy}
          tabIndex={-1}
          label={copyLabel(entry)}
          title={copyLabel(entry)}
          onClick={(event) => {
            event.stopPropagation();
            onCopy();
          }}
        />
      </td>
    </tr>
  );
}
