// The history view: every pane's commands, to search, copy and go to. The keyboard stays in the search box.
import './history.css';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { type HistoryEntry, QUERY_CHARS } from '@shared/api/history';
import { writeClipboard } from '../terminal/clipboard';
import { Modal } from '../ui/Modal';
import { useUi, useWorkbench } from '../workbench';
import { HistoryFilters } from './HistoryFilters';
import { HistoryRow, rowId } from './HistoryRow';
import { jumpTo } from './jump';
import { type Filter, useSearch } from './use-search';

const EVERYTHING: Filter = { query: '', by: undefined, failed: false };
const ROWS_MOVED: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };
/** The next page is asked for this far from the end, so that it is there before the reader is. */
const LOAD_AHEAD_PX = 600;

function Empty({ filter, enabled }: { filter: Filter; enabled: boolean }): ReactNode {
  const narrowed = filter.query.trim() !== '' || filter.by !== undefined || filter.failed;
  const [heading, advice] = narrowed
    ? ['No command matches', 'Try fewer words, or other filters.']
    : enabled
      ? [
          'No commands yet',
          'What you and your agents run will be listed here. Start a command with a space to leave it out.',
        ]
      : ['Nothing is stored', 'Turn history on to search what you and your agents run from then on.'];
  return (
    <div className="empty">
      <h2>{heading}</h2>
      <p>{advice}</p>
    </div>
  );
}

export function HistoryDialog(): ReactNode {
  const workbench = useWorkbench();
  const enabled = useUi(({ app }) => app.settings.values['history.enabled']);
  const [filter, setFilter] = useState(EVERYTHING);
  const [selectedId, setSelectedId] = useState<number>();
  const [now] = useState(() => new Date());
  const [note, setNote] = useState('');
  const { results, failure, loadMore } = useSearch(filter);
  const entries = results?.commands ?? [];
  const selected = entries.find(({ id }) => id === selectedId) ?? entries[0];

  const select = (entry: HistoryEntry | undefined, said = ''): void => {
    setSelectedId(entry?.id);
    setNote(said);
  };
  const narrow = (next: Filter): void => {
    setFilter(next);
    select(undefined);
  };
  const choose = (entry: HistoryEntry): void => {
    const pane = workbench.state.app.panes[entry.block_id];
    if (pane) void jumpTo(workbench, pane, entry);
    else select(entry, 'That pane is closed. You can still copy the command.');
  };
  const copy = (entry: HistoryEntry): void => {
    writeClipboard(workbench, entry.command);
    select(entry, entry.truncated ? 'Copied only its start: it was too long to store whole.' : 'Copied.');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const moved = ROWS_MOVED[event.key];
    if (!selected || event.nativeEvent.isComposing) return;
    if (moved) select(entries[Math.max(0, Math.min(entries.length - 1, entries.indexOf(selected) + moved))]);
    else if (event.key === 'Enter') (event.shiftKey ? copy : choose)(selected);
    else return;
    event.preventDefault();
  };

  return (
    <Modal title="History" className="history">
      <div className="history-search">
        <input
          className="field spacer"
          role="combobox"
          aria-label="Search commands"
          aria-haspopup="grid"
          aria-expanded={selected !== undefined}
          aria-controls={selected && 'history-rows'}
          aria-activedescendant={selected && rowId(selected)}
          placeholder="Search commands in every pane"
          spellCheck={false}
          maxLength={QUERY_CHARS}
          data-autofocus
          value={filter.query}
          onChange={(event) => narrow({ ...filter, query: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <HistoryFilters filter={filter} onChange={narrow} />
      </div>
      {!enabled && (
        <div className="history-off">
          <p className="spacer">History is off, so new commands are not stored.</p>
          <button
            className="button small"
            onClick={() => workbench.act('settings.update', { set: { 'history.enabled': true } })}
          >
            Turn on
          </button>
        </div>
      )}
      {selected ? (
        <table
          id="history-rows"
          className="history-list"
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-to-interactive-role -- ARIA's own form of a grid
          role="grid"
          aria-label="Commands, newest first"
          aria-activedescendant={rowId(selected)}
          tabIndex={0}
          onKeyDown={onKeyDown}
          onScroll={({ currentTarget: list }) => {
            if (list.scrollHeight - list.scrollTop - list.clientHeight < LOAD_AHEAD_PX) loadMore();
          }}
        >
          <tbody>
            {entries.map((entry) => (
              <HistoryRow
                key={entry.id}
                entry={entry}
                now={now}
                selected={entry === selected}
                onChoose={() => choose(entry)}
                onCopy={() => copy(entry)}
              />
            ))}
          </tbody>
        </table>
      ) : (
        <div className="history-list">{results && <Empty filter={results.filter} enabled={enabled} />}</div>
      )}
      <div className="modal-footer">
        {selected && !note && !failure && (
          <p className="history-keys muted">
            <kbd>Enter</kbd> Go to the pane <kbd>Shift+Enter</kbd> Copy
          </p>
        )}
        <output className={failure ? 'spacer problem' : 'spacer'}>{failure ?? note}</output>
        <button className="button" onClick={() => workbench.run('history.clear')}>
          Clear…
        </button>
      </div>
    </Modal>
  );
}
