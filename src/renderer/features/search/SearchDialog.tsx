// One search of every pane, drawer and conversation. The keyboard stays in its box.
/* oxlint-disable jsx-a11y/prefer-tag-over-role -- A select cannot hold rows of two lines */
import './search.css';
import { Regex } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { QUERY_CHARS } from '@shared/api/history';
import type { Hit } from '@shared/api/search';
import { ownShellId } from '@shared/ids';
import { counted } from '@shared/wording';
import { ACTOR_NAMES, ActorIcon } from '../../terminal/outcome';
import { IconButton } from '../../ui/IconButton';
import { isComposing } from '../../ui/ime';
import { revealRef } from '../../ui/refs';
import { Modal } from '../../workbench/dialogs/Modal';
import { writeClipboard } from '../../workbench/terminal/clipboard';
import { useWorkbench } from '../../workbench/workbench';
import { jumpTo } from './jump';
import { type Query, useHits } from './use-hits';

const ROWS_MOVED: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };
/** So that the match is in view however long its line is. */
const LEAD_CHARS = 50;

function HitRow({ hit }: { hit: Hit }): ReactNode {
  const { text, match, title, shell_id, command, by } = hit;
  const lead = text.slice(0, match.from).trimStart();
  const part =
    shell_id === null ? ' (conversation)' : shell_id === ownShellId(hit.block_id) ? '' : ' (drawer)';
  return (
    <>
      <code className="clip">
        {lead.length > LEAD_CHARS ? `…${lead.slice(-LEAD_CHARS)}` : lead}
        <mark>{text.slice(match.from, match.to)}</mark>
        {text.slice(match.to)}
      </code>
      <span className="search-place muted">
        <span className="clip">{title + part}</span>
        {command && <code className="clip">{command}</code>}
        {by && (
          <span className="search-actor">
            <ActorIcon actor={by} />
            {ACTOR_NAMES[by]}
          </span>
        )}
      </span>
    </>
  );
}

export function SearchDialog(): ReactNode {
  const workbench = useWorkbench();
  const [query, setQuery] = useState<Query>({ query: '', regex: false });
  const [row, setRow] = useState(0);
  /** Enter came before the hits of what was typed, and acts on the first once that is there. */
  const [early, setEarly] = useState<{ copying: boolean }>();
  const { of, hits, more, done, failure } = useHits(query);
  const [current, chosen] = [of === query, Math.min(row, hits.length - 1)];

  const act = (hit: Hit | undefined, copying: boolean): void => {
    if (!hit) return;
    if (!copying) return void workbench.attempt(jumpTo(workbench, hit));
    workbench.set({ dialog: null });
    writeClipboard(workbench, hit.text);
  };
  const actLate = useEffectEvent((copying: boolean) => queueMicrotask(() => act(hits[chosen], copying)));
  useEffect(() => early && (current ? actLate(early.copying) : undefined), [early, current]);
  const change = (next: Partial<Query>): void => {
    setQuery({ ...query, ...next });
    setRow(0);
    setEarly(undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const moved = ROWS_MOVED[event.key];
    if (isComposing(event) || (!moved && event.key !== 'Enter')) return;
    event.preventDefault();
    if (moved) setRow(Math.max(0, (current ? chosen : row) + moved));
    else if (current) act(hits[chosen], event.shiftKey);
    else setEarly({ copying: event.shiftKey });
  };

  const blank = query.query.trim() === '';
  const count = `${counted(hits.length, 'line')}${more ? ', and older ones. Add words to narrow it' : ''}`;
  return (
    <Modal title="Search everything" className="search">
      <div className="search-box">
        <input
          className="field spacer"
          role="combobox"
          aria-label="Search output and conversations"
          aria-expanded={hits.length > 0}
          aria-controls={hits.length > 0 ? 'search-hits' : undefined}
          aria-activedescendant={hits.length > 0 ? `search-hit-${chosen}` : undefined}
          placeholder="Text in any pane, drawer or conversation"
          spellCheck={false}
          maxLength={QUERY_CHARS}
          data-autofocus
          value={query.query}
          onChange={(event) => change({ query: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <IconButton
          keepsKeyboard
          label="Regular expression"
          title="Regular expression"
          icon={Regex}
          aria-pressed={query.regex}
          onClick={() => change({ regex: !query.regex })}
        />
      </div>
      {hits.length > 0 ? (
        <div
          id="search-hits"
          className="search-hits"
          role="listbox"
          aria-label="Hits"
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          {hits.map((hit, index) => (
            // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- The list has the keys
            <div
              key={index}
              id={`search-hit-${index}`}
              ref={index === chosen ? revealRef : undefined}
              role="option"
              tabIndex={-1}
              aria-selected={index === chosen}
              onClick={() => act(hit, false)}
            >
              <HitRow hit={hit} />
            </div>
          ))}
        </div>
      ) : (
        <div className="search-hits">
          {(blank || (current && done && !failure)) && (
            <div className="empty">
              <h2>{blank ? 'Which pane printed that?' : 'Nothing matches'}</h2>
              <p>
                {blank
                  ? 'Type some of it. Case and colours do not matter.'
                  : 'Try less of it. Closed panes and erased output are not searched.'}
              </p>
            </div>
          )}
        </div>
      )}
      <div className="modal-footer">
        <p className="search-keys spacer muted">
          <kbd>Enter</kbd> Go to the line <kbd>Shift+Enter</kbd> Copy it
        </p>
        <output className={current && failure ? 'problem' : 'muted'}>
          {blank ? '' : !current || !done ? 'Searching…' : (failure ?? count)}
        </output>
      </div>
    </Modal>
  );
}
