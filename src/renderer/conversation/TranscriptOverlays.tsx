// What floats over a scrolling transcript: the way back to its end, and where a link leads.
import { ArrowDown } from 'lucide-react';
import type { ReactNode, RefObject } from 'react';
import type { HoveredLink } from '../terminal/links';

interface Props {
  log: RefObject<HTMLElement | null>;
  following: boolean;
  jump: () => void;
  link: HoveredLink | undefined;
}

export function TranscriptOverlays({ log, following, jump, link }: Props): ReactNode {
  return (
    <>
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
      {link && (
        <div className="link-target" role="tooltip" data-edge={link.low ? 'top' : 'bottom'}>
          <span>{link.target}</span>
          <span className="muted">{link.hint}</span>
        </div>
      )}
    </>
  );
}
