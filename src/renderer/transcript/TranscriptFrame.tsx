// A transcript's entries in a scrolling log, with the way back to its end, and where a link leads.
import { ArrowDown } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { type HoveredLink, LinkTarget } from '../ui/LinkTarget';
import { EntryView } from './entries/EntryView';
import { type EntryActions, EntryActionsContext } from './entry-actions';
import type { Scrolling } from './use-scrolling';

interface Props {
  label: string;
  scrolling: Scrolling;
  actions: EntryActions;
  link?: HoveredLink;
  /** Says "Working…" under the last entry. */
  working?: boolean;
  /** More of the last entry's text may be coming. By default, while `working`. */
  growing?: boolean;
  /** The agent is waiting for the person's answer. */
  asking?: boolean;
  /** The id of the entry whose Retry still applies. */
  failure?: number | null;
  /** Shown while there are no entries. */
  children?: ReactNode;
}

export function TranscriptFrame(props: Props): ReactNode {
  const { label, scrolling, actions, link, working, growing = working, asking, failure, children } = props;
  const { log, last, shown, following, jump, hold } = scrolling;
  const holding = useMemo(() => ({ ...actions, onFold: hold }), [actions, hold]);
  return (
    <div className="transcript">
      {/* A log is live unless it says otherwise, and would be read out word by word. */}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <div ref={log} role="log" aria-label={label} aria-live="off" tabIndex={0}>
        <div className="transcript-entries">
          <EntryActionsContext value={holding}>
            {!last && children}
            {shown.map((entry) => (
              <EntryView
                key={entry.id}
                entry={entry}
                last={entry === last || entry.id === failure}
                growing={growing && entry === last}
                asking={asking && entry.tool?.status === 'running'}
              />
            ))}
          </EntryActionsContext>
          {working && shown.at(-1) === last && <p className="transcript-working">Working…</p>}
        </div>
      </div>
      {!following && (
        <button
          className="button transcript-jump"
          onClick={({ detail }) => {
            jump();
            // The button is about to go, and the keyboard should not go with it.
            if (detail === 0) log.current?.focus();
          }}
          onMouseDown={(event) => event.preventDefault()}
        >
          <ArrowDown aria-hidden />
          Jump to latest
        </button>
      )}
      {link && <LinkTarget link={link} />}
    </div>
  );
}
