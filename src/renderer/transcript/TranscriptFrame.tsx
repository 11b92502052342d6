// The scrolling log that holds a transcript's entries, with the way back to its end, and where a link leads.
import { ArrowDown } from 'lucide-react';
import type { ReactNode, RefObject } from 'react';
import { type HoveredLink, LinkTarget } from '../ui/LinkTarget';

interface Props {
  label: string;
  log: RefObject<HTMLDivElement | null>;
  following: boolean;
  jump: () => void;
  link?: HoveredLink;
  children: ReactNode;
}

export function TranscriptFrame({ label, log, following, jump, link, children }: Props): ReactNode {
  return (
    <div className="transcript">
      {/* A log is live unless it says otherwise, and would be read out word by word. */}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <div ref={log} role="log" aria-label={label} aria-live="off" tabIndex={0}>
        <div className="transcript-entries">{children}</div>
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
