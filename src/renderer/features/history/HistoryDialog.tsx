// The history view: every pane's commands, to search, copy and go to. The keyboard stays in the search box.
import './history.css';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { type HistoryEntry, PAGE_ROWS, QUERY_CHARS } from '@shared/api/history';
import { isComposing } from '../../ui/ime';
import { Modal } from '../../workbench/dialogs/Modal';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { copyEntry, copyLabel } from './copy';
import { HistoryFilters } from './HistoryFilters';
import { HistoryRow, rowId } from './HistoryRow';
import { jumpTo } from './jump';
import { type Filter, useSearch } from './use-search';

/** A command or, where the person moved before the results of their query had come, a row of those results. */
interface Selection {
  id?: number | undefined;
  row: number;
}

interface Note {
  text: string;
  warning?: boolean;
}

const FIRST_ROW: Selection = { row: 0 };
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
  const [selection, setSelection] = useState(FIRST_ROW);
  const [now] = useState(() => new Date());
  const [note, setNote] = useState<Note>();
  const { results, failure, loadMore } = useSearch(filter);
  const entries = results?.commands ?? [];
  const selected = entries.find(({ id }) => id === selection.id) ?? entries[selection.row] ?? entries.at(-1);
  /** What is listed answers an earlier query, so keys must not act on it. */
  const stale = results?.filter !== filter;

  const select = (entry: HistoryEntry | undefined, said?: Note): void => {
    setSelection({ ...FIRST_ROW, id: entry?.id });
    setNote(said);
  };
  const narrow = (next: Filter): void => {
    setFilter(next);
    select(undefined);
  };
  const choose = (entry: HistoryEntry): void => {
    const pane = workbench.state.app.panes[entry.block_id];
    if (pane) void jumpTo(workbench, pane, entry);
    else select(entry, { text: 'That pane is closed. You can still copy the command.' });
  };
  const copy = (entry: HistoryEntry): void => {
    const warning = copyEntry(workbench, entry);
    select(entry, { text: warning ?? 'Copied.', warning: warning !== undefined });
  };
  /** Asks for the match itself, so that a copy is made even if the person has closed the dialog by then. */
  const actOnMatch = async (copying: boolean): Promise<void> => {
    const { dialog } = workbench.state;
    const found = await workbench.ask('history.search', { ...filter, limit: selection.row + 1 });
    const match = found?.commands.at(-1);
    if (workbench.state.dialog === dialog) return match && (copying ? copy : choose)(match);
    if (!found || !copying) return;
    const error = match ? copyEntry(workbench, match) : 'No command matches, so nothing was copied.';
    if (error) workbench.set({ error });
  };
  const move = (rows: number): void => {
    const within = (row: number, count: number): number => Math.max(0, Math.min(count - 1, row + rows));
    if (stale) setSelection({ row: within(selection.row, PAGE_ROWS) });
    else if (selected) select(entries[within(entries.indexOf(selected), entries.length)]);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const moved = ROWS_MOVED[event.key];
    if (isComposing(event)) return;
    if (moved) move(moved);
    else if (event.key !== 'Enter') return;
    else if (stale) void actOnMatch(event.shiftKey);
    else if (selected) (event.shiftKey ? copy : choose)(selected);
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
            <kbd>Enter</kbd> Go to the pane <kbd>Shift+Enter</kbd> {copyLabel(selected)}
          </p>
        )}
        <output className={`spacer ${failure ? 'problem' : note?.warning ? 'history-partial' : ''}`}>
          {failure ?? note?.text}
        </output>
        <button className="button" onClick={() => workbench.run('history.clear')}>
          Clear…
        </button>
      </div>
    </Modal>
  );
}
